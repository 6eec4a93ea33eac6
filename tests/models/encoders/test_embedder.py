import numpy as np
import pytest
from tokenizers import Tokenizer

from reachnet.models.encoders.catalog import EMBEDDER, EMBEDDERS, ENTAILMENT, TOKENIZER
from reachnet.models.encoders.embedder import embed
from reachnet.models.encoders.vocabulary import Vocabulary
from reachnet.models.encoders.weights import fetch
from tests.support.encoders import require_encoders


@pytest.fixture(autouse=True)
def _encoders():
    require_encoders()


@pytest.mark.parametrize("encoder", EMBEDDERS, ids=lambda encoder: encoder.graph.stem)
def test_a_vector_does_not_depend_on_the_rest_of_its_batch(encoder):
    texts = [
        "a rather long text " * 1_000,
        "Where is my order?",
        "",
        "Hi there, how are you today?",
    ]
    alone = np.vstack([embed([text], encoder) for text in texts])
    np.testing.assert_allclose(embed(texts, encoder), alone, atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(alone, axis=1), 1, atol=1e-4)


def test_a_translation_is_nearer_than_another_subject():
    english, chinese, other = embed(["Where is my order?", "我的订单在哪里？", "Is it raining?"])
    assert english @ chinese > english @ other + 0.2


@pytest.mark.parametrize("encoder", [EMBEDDER, ENTAILMENT], ids=lambda encoder: encoder.name)
def test_the_pieces_that_texts_hold_give_the_ids_of_the_whole_vocabulary(encoder):
    folder = fetch(encoder)
    whole = Tokenizer.from_file(folder / TOKENIZER).compile()
    vocabulary = Vocabulary(encoder, folder)
    texts = ["Café 5 µm ＡＢ 😀 a<mask>word </s> [MASK]", "查询订单，谢谢。𠀀", "Где заказ?", ""]
    texts += [("ｶﾀｶﾅ 한국어 ", "  <0x41> inter\x01national\0 ▁ 1000000")]

    expected = [[each.ids, each.type_ids] for each in map(whole.encode, texts)]

    assert [each.tolist() for each in vocabulary.encode(texts)] == expected
    assert [vocabulary.encode([text])[0].tolist() for text in texts] == expected
