import pytest

from reachnet.contracts.goal import GoalResult
from reachnet.contracts.intent import Form, Size
from reachnet.memory.footprints import derive, footprint_of, with_rules
from reachnet.memory.forms import formats_of
from reachnet.memory.preferring import prefer, rules_in, topics_of, with_replacements
from reachnet.text.form import read_form, stated_form
from tests.support.encoders import require_encoders

SHORTER = {"length": {"share": 0.5}}
LONGER = {"length": {}}
WORD = {"formats": ["docx"]}
NO_PDF = {"unwanted_formats": ["pdf"]}
CHINESE = {"language": "zh"}
ENGLISH = {"language": "en"}
BULLETS = {"as_list": True}
PROSE = {"as_list": False}
RESULT = GoalResult(id="g", goal="Summarize the leave policy", state="completed")


def at_most(**limits):
    return {"length": {f"max_{unit}": count for unit, count in limits.items()}}


WORDINGS = {
    "shorter, and always as Word": SHORTER | WORD,
    "Way too long. I want .docx files from now on!": SHORTER | WORD,
    "Please be more concise and send me Word documents": SHORTER | WORD,
    "短一点，以后都用 Word": SHORTER | WORD,
    "太啰嗦了，今后一律给我ｗｏｒｄ文档": SHORTER | WORD,
    "这次太长了": SHORTER,
    "don’t make it so long": SHORTER,
    "not short enough": SHORTER,
    "less detail please": SHORTER,
    "it was a bit long this time": SHORTER,
    "不要这么详细": SHORTER,
    "能不能简洁一些": SHORTER,
    "500 words is too much": SHORTER,
    "TL;DR please": SHORTER,
    "This is much longer than I need": SHORTER,
    "Have a nice long weekend": {},
    "the PDF was late": {},
    "Word is no longer needed": {"unwanted_formats": ["docx"]},
    "Don't say FTE, say employee": {"avoided_terms": ["FTE"]},
    "avoid salaries": {"avoided_terms": ["salaries"]},
    "avoid long reports": SHORTER,
    "organize it as Background and Risks sections": {"sections": ["Background", "Risks"]},
    "too short": LONGER,
    "I need more detail": LONGER,
    "at least 300 words": LONGER,
    "不够详细": LONGER,
    "100 words at most, it's too long": at_most(words=100),
    "never more than three sentences": at_most(sentences=3),
    "no longer than 1,000 words": at_most(words=1000),
    "以后不要超过两百字": at_most(words=200),
    "3 bullet points max": at_most(sentences=3) | BULLETS,
    "Word instead of PDF": WORD,
    "not PDF, Word": WORD,
    "send it as a Word document": WORD,
    "put it in a word file": WORD,
    "don't forget to use Word": WORD,
    "why isn't it in Word?": WORD,
    "把PDF换成Word": WORD,
    "不要PDF改用Word": WORD,
    "always PDF and HTML": {"formats": ["pdf", "html"]},
    "a PDF too": {"added_formats": ["pdf"]},
    "never as PDF": NO_PDF,
    "I can't open PDFs": NO_PDF,
    "PDF打不开": NO_PDF,
    "don't send PDF or Word": {"unwanted_formats": ["pdf", "docx"]},
    "It was in English, I wanted Chinese": CHINESE,
    "I can't read English": CHINESE,
    "以后请用中文回答": CHINESE,
    "别用中文": ENGLISH,
    "always in English even if I ask in Chinese": ENGLISH,
    "以后别写这么多": SHORTER,
    "篇幅减半": SHORTER,
    "forget PDF": NO_PDF,
    "switch from Chinese to English": ENGLISH,
    "I prefer bullet points over paragraphs": BULLETS,
    "请分点列出": BULLETS,
    "no more bullets": PROSE,
    "bullets are hard to read": PROSE,
    "不要用列表": PROSE,
    "always include a Risks section": {"sections": ["Risks"]},
    "Use the sections Summary, Risks and Next steps, and keep it brief": SHORTER
    | {"sections": ["Summary", "Risks", "Next steps"]},
    "以后都要包括摘要和风险两个部分": {"sections": ["摘要", "风险"]},
    "drop the Sick leave section": {"unwanted_sections": ["Sick leave"]},
    "never mention sick leave or HR again": {"avoided_terms": ["sick leave", "HR"]},
    'Stop using the word "synergy", and always as Word': {"avoided_terms": ["synergy"]} | WORD,
    "don't mention PDF": {"avoided_terms": ["PDF"]},
    "以后别再提病假了": {"avoided_terms": ["病假"]},
    "you can mention sick leave again": {"allowed_terms": ["sick leave"]},
    "shorter this time, but always as Word": WORD,
    "Just this once, shorter and as PDF": {},
    "Make it a PDF. Just this once.": {},
    "这次用英文，以后用中文": CHINESE,
    "这次简短一点就好": {},
    "not just this time: as Word": WORD,
    "it's not too long": {},
    "it took too long": {},
    "the details are wrong": {},
    "one word was misspelled": {},
    "it missed the Chinese office": {},
    "maybe shorter?": {},
}


def remembered(*feedback):
    return list(filter(None, (footprint_of(RESULT, [], text) for text in reversed(feedback))))


def form_after(*feedback, goal="Summarize expenses", topics=()):
    return prefer(goal, stated_form(goal), rules_in(remembered(*feedback), 0.7), topics)[0]


@pytest.mark.parametrize(("feedback", "form"), WORDINGS.items())
def test_feedback_gives_the_rules_that_it_means(feedback, form):
    found = form_after(feedback).model_dump(exclude_defaults=True)

    assert found == form


@pytest.mark.parametrize(
    "talk",
    ["thanks!", "Great report, thank you", "hi, how are you?", "not bad", "谢谢，很好", "ok", "👍"],
)
def test_small_talk_leaves_no_footprint(talk):
    assert footprint_of(RESULT, [], talk) is None


@pytest.mark.parametrize(
    "complaint", ["The figure is wrong", "答案不对", "Nice, but it missed PTO"]
)
def test_a_complaint_with_no_rule_is_kept_as_negative_and_not_in_use(complaint):
    memory = footprint_of(RESULT, [], complaint)

    assert (memory.footprint.sentiment, memory.status) == ("negative", "pending")


def test_a_later_rule_replaces_an_earlier_on_its_own_aspect_only():
    later, earlier = memories = remembered("shorter, and always as Word", "PDF from now on")
    rules = rules_in(memories, 0.7)

    form, applied = prefer("x", Form(), rules, ())

    assert (formats_of(form), form.length.share) == (["pdf"], 0.5)
    assert applied == [later.id, earlier.id]
    _, marked = with_replacements(memories, rules)
    assert [rule.replaced_by for rule in marked.footprint.rules] == [None, later.id]
    assert formats_of(form_after("as Word", "stop using Word")) == ["md"]
    assert formats_of(form_after("as Word", "as PDF too")) == ["docx", "pdf"]
    assert not form_after("never mention HR", "you may mention hr").avoided_terms


def test_rules_are_derived_again_from_the_facts_and_a_rejection_stands():
    [memory] = remembered("always as Word")
    unread = memory.footprint.model_copy(update={"rules": []})

    assert with_rules(memory.model_copy(update={"status": "pending"}), unread) == memory
    assert with_rules(memory.model_copy(update={"status": "rejected"}), unread).status == "rejected"


def test_the_goals_own_words_win():
    goal = "Describe sick leave in detail, in paragraphs, in English, as a PDF"
    rules = rules_in(remembered("shorter, bullets, Chinese, Word. Never mention sick leave"), 0.7)

    assert len(rules) == 5
    assert prefer(goal, stated_form(goal), rules, ()) == (stated_form(goal), [])


def test_shorter_is_measured_against_the_report_that_was_too_long():
    [rule] = derive("shorter", Size(sentences=12, share=0.5))

    assert (rule.form.length.max_sentences, rule.form.length.share) == (8, 0.25)


@pytest.mark.parametrize(
    ("goal", "holds"),
    [("Summarize the travel policy", True), ("介绍差旅政策", True), ("密码多久更换一次？", False)],
)
async def test_a_rule_on_a_topic_holds_for_that_topic_alone(goal, holds):
    require_encoders()
    rules = rules_in(remembered("When I ask about travel, use bullets"), 0.7)

    form, _ = prefer(goal, Form(), rules, await topics_of(goal, rules))

    assert bool(form.as_list) == holds


@pytest.mark.parametrize(
    ("goal", "subject", "formats"),
    [
        ("Summarize the leave policy as a Word document", "Summarize the leave policy", ["docx"]),
        ("Explain leave in 50 words, as PDF and HTML.", "Explain leave.", ["pdf", "html"]),
        ("How much leave do I get, as a PDF?", "How much leave do I get?", ["pdf"]),
        ("What is Kueue? Save it as PDF.", "What is Kueue?", ["pdf"]),
        ("Write a PDF report on leave", "Write a report on leave", ["pdf"]),
        ("总结休假政策，导出为 PDF", "总结休假政策", ["pdf"]),
        ("请介绍报销流程，用Word格式", "请介绍报销流程", ["docx"]),
        ("Can I submit receipts as PDF?", None, None),
        ("Explain how to save a file as PDF", None, None),
        ("Summarize the rules on sending receipts as PDF", None, None),
        ("请说明如何导出为PDF", None, None),
    ],
)
def test_a_goal_may_ask_for_formats(goal, subject, formats):
    assert (read_form(goal)[0], stated_form(goal).formats) == (subject or goal, formats)
