"""The encoders that the project runs, each pinned to the exact files that it was tested with."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Encoder:
    repository: str
    revision: str
    weights_sha256: str
    tokenizer_sha256: str
    megabytes: int
    output: Literal["first_token", "token_mean", "logits", "logits_and_second_mean"]
    """How the graph makes one row from the states of a text's tokens."""
    int8: bool = False
    """Whether it multiplies in 8 bits, which is faster and which some models do not survive."""
    scaled_by_token: bool = False
    """In 8 bits, each token has its own scale. DeBERTa has a few that dwarf all the others."""
    unigram: bool = True
    """Whether its tokenizer is SentencePiece's, whose vocabularies are large."""

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def hashes(self) -> dict[str, str]:
        return {TOKENIZER: self.tokenizer_sha256, WEIGHTS: self.weights_sha256}

    @property
    def graph(self) -> Path:
        """The ONNX graph. It holds no weights, only their offsets in the publisher's file."""
        return Path(__file__).with_name("graphs") / f"{self.name}{'-int8' * self.int8}.onnx"


EMBEDDER = Encoder(
    repository="ibm-granite/granite-embedding-107m-multilingual",
    revision="d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    weights_sha256="ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
    tokenizer_sha256="7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    megabytes=223,
    output="first_token",
)

ENGLISH_EMBEDDER = Encoder(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    weights_sha256="53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    tokenizer_sha256="be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    megabytes=91,
    output="token_mean",
    unigram=False,
)

PARAPHRASE_EMBEDDER = Encoder(
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    weights_sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    tokenizer_sha256="2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    megabytes=480,
    output="token_mean",
)

PASSAGE_EMBEDDER = replace(EMBEDDER, int8=True)

RERANKER = Encoder(
    repository="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision="1427fd652930e4ba29e8149678df786c240d8825",
    weights_sha256="5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
    tokenizer_sha256="62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
    megabytes=488,
    output="logits",
    int8=True,
)

ENGLISH_RERANKER = Encoder(
    repository="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    weights_sha256="821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    tokenizer_sha256="d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    megabytes=92,
    output="logits",
    int8=True,
    unigram=False,
)

ENTAILMENT = Encoder(
    repository="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    weights_sha256="7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    tokenizer_sha256="e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
    megabytes=574,
    output="logits_and_second_mean",
    int8=True,
    scaled_by_token=True,
)
"""For (premise, hypothesis): entailment, neutral and contradiction, then the hypothesis's state."""

ENGLISH_ENTAILMENT = replace(
    ENTAILMENT,
    repository="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    weights_sha256="06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    tokenizer_sha256="05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    megabytes=378,
)

EMBEDDERS = [EMBEDDER, ENGLISH_EMBEDDER, PARAPHRASE_EMBEDDER, PASSAGE_EMBEDDER]
ENCODERS = [*EMBEDDERS, RERANKER, ENGLISH_RERANKER, ENTAILMENT, ENGLISH_ENTAILMENT]
