from a2a.types import Part

from reachnet.a2a.content import Content


def marked(text: str, **flags: bool) -> Part:
    part = Part(text=text)
    part.metadata.update(flags)
    return part


def test_a_models_thoughts_are_no_part_of_an_adk_agents_reply():
    parts = [marked("Let me think.", adk_thought=True), marked("Roses.", adk_thought=False)]

    assert Content.from_parts(parts).text == "Roses."


def test_an_adk_transcript_is_no_part_of_what_the_user_said():
    transcript = [Part(text="For context:"), Part(text="[desk] called tool `transfer_to_agent`")]
    file = Part(raw=b"notes", filename="notes.md")

    content = Content.from_parts([marked("How much?", is_user_input=True), *transcript, file])

    assert (content.text, [each.name for each in content.files]) == ("How much?", ["notes.md"])
    assert Content.from_parts(transcript).text.startswith("For context:\n[desk]")
