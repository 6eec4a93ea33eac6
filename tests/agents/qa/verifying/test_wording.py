from reachnet.contracts.verification import JudgedSentence, Verification


def printed(*publishable):
    fields = {"text": "It rains.", "place": "line 1", "verdict": "supported", "reason": ""}
    sentences = [JudgedSentence(**fields, score=0.6, publishable=each) for each in publishable]
    return Verification(passed=True, sentences=sentences).in_words


def test_the_summary_warns_of_what_is_only_loosely_supported():
    assert printed(True, False).splitlines()[-2:] == [
        "Supported: 2 of 2 sentences.",
        "Only loosely: 1. These may be false, and --strict fails them.",
    ]
    assert "loosely" not in printed(True)
