import pytest

from reachnet.contracts.intent import Constraints
from reachnet.text.form import read_form
from reachnet.text.language import language_of
from reachnet.text.question import read_question
from reachnet.text.wording import count_words, mentions


@pytest.mark.parametrize(
    ("goal", "subject", "asked"),
    [
        ("Explain leave in three sentences", "Explain leave", {"max_sentences": 3}),
        ("Explain leave in 2-3 sentences.", "Explain leave.", {"max_sentences": 3}),
        ("What is Kueue in one sentence?", "What is Kueue?", {"max_sentences": 1}),
        ("In 50 words or fewer, what is Kueue?", "what is Kueue?", {"max_words": 50}),
        ("How long is leave? Keep it under 40 words.", "How long is leave?", {"max_words": 40}),
        ("Explain leave (max 1,200 words)", "Explain leave", {"max_words": 1200}),
        ("Write a 200-word overview of leave", "Write an overview of leave", {"max_words": 200}),
        ("Kueue preemption in 50 words", "Kueue preemption", {"max_words": 50}),
        ("Explain how to claim in 50 words", "Explain how to claim", {"max_words": 50}),
        (
            "Explain leave with a Summary section and a Risks section",
            "Explain leave",
            {"sections": ["Summary", "Risks"]},
        ),
        ("Briefly explain leave", "explain leave", {"max_sentences": 5}),
        ("Give a short summary of leave", "Give a summary of leave", {"max_sentences": 5}),
        (
            "Explain leave in 3 bullet points",
            "Explain leave",
            {"max_sentences": 3, "as_list": True},
        ),
        ("用两句话说明年假", "说明年假", {"max_sentences": 2}),
        ("介绍年假政策，不超过一百五十字。", "介绍年假政策。", {"max_words": 150}),
        ("写一份300字以内的年假简报", "写一份年假简报", {"max_words": 300}),
        ("仓库规定，写2000字", "仓库规定", {"max_words": 2000}),
        ("仓库规定，写一篇2000字的报告", "仓库规定", {"max_words": 2000}),
        ("介绍年假，字数要求800字左右", "介绍年假", {"max_words": 800}),
        ("介绍年假，不少于500字", "介绍年假", {}),
        ("介绍年假，至少写500字", "介绍年假", {}),
        ("介绍年假，500字以上", "介绍年假", {}),
        ("Warehouse rules, write 2000 words", "Warehouse rules", {"max_words": 2000}),
        ("Write about 500 words on leave", "leave", {"max_words": 500}),
        ("Leave rules. Write a 500-word report.", "Leave rules.", {"max_words": 500}),
        ("Explain leave in at least 500 words", "Explain leave", {}),
        ("Explain leave in no more than 500 words", "Explain leave", {"max_words": 500}),
        ("简要介绍年假", "介绍年假", {"max_sentences": 5}),
        ("How long is leave? Answer in Chinese.", "How long is leave?", {"language": "zh"}),
        ("请用英文总结年假政策", "总结年假政策", {"language": "en"}),
        ("年假有几天？请用英文回答。", "年假有几天？", {"language": "en"}),
        (
            "Write a briefing on Kueue with sections Overview, Quotas and Limits, in 90 words",
            "Write a briefing on Kueue",
            {"sections": ["Overview", "Quotas", "Limits"], "max_words": 90},
        ),
        (
            'Explain expenses. Sections: "Hotels and meals", "Transport". Don\'t mention taxis.',
            "Explain expenses.",
            {"sections": ["Hotels and meals", "Transport"], "forbidden_terms": ["taxis"]},
        ),
        (
            "Explain expenses with sections: Hotels and meals, Transport, and Claims",
            "Explain expenses",
            {"sections": ["Hotels and meals", "Transport", "Claims"]},
        ),
        ("Explain leave and include a Risks section", "Explain leave", {"sections": ["Risks"]}),
        (
            "介绍休假，包括年假、病假和产假三个部分",
            "介绍休假",
            {"sections": ["年假", "病假", "产假"]},
        ),
        ("介绍休假，分为以下章节：年假、病假", "介绍休假", {"sections": ["年假", "病假"]}),
        (
            "Explain leave without mentioning pay or sick leave",
            "Explain leave",
            {"forbidden_terms": ["pay", "sick leave"]},
        ),
        ("介绍休假，不要提到病假", "介绍休假", {"forbidden_terms": ["病假"]}),
        (
            "Compare A1 and B2 in Chinese in 80 words",
            "Compare A1 and B2",
            {"compare": ["A1", "B2"], "language": "zh", "max_words": 80},
        ),
    ],
)
def test_words_of_form_become_constraints_and_leave_the_subject(goal, subject, asked):
    assert read_form(goal) == (subject, Constraints(**{"language": language_of(goal), **asked}))


@pytest.mark.parametrize(
    ("goal", "things"),
    [
        ("Compare annual leave with sick leave", ["annual leave", "sick leave"]),
        ("Compare Kueue, Volcano and Karmada on preemption", ["Kueue", "Volcano", "Karmada"]),
        ("What is the difference between a Job and a Workload?", ["Job", "Workload"]),
        ("Compare trains and taxis and say which is cheaper", ["trains", "taxis"]),
        ("How does Kueue differ from Volcano?", ["Kueue", "Volcano"]),
        ("StrictFIFO vs. BestEffortFIFO", ["StrictFIFO", "BestEffortFIFO"]),
        ("年假和病假有什么区别？", ["年假", "病假"]),
        ("Kueue 和 Volcano 的区别", ["Kueue", "Volcano"]),
        ("请对比年假与病假的异同", ["年假", "病假"]),
    ],
)
def test_compared_things_are_named_and_stay_in_the_subject(goal, things):
    subject, constraints = read_form(goal)
    assert (subject, constraints.compare) == (goal, things)


@pytest.mark.parametrize(
    "goal",
    [
        "Must an abstract be under 200 words?",
        "Who wrote A Brief History of Time?",
        "Which king briefly ruled Naples?",
        "Is the manual available in Chinese?",
        "Explain severance in Chinese law",
        "Who directed Alien vs. Predator?",
        "Which forms do not mention a fee?",
        "Which road was built in three sections?",
        "Explain the rules in section 4",
        "Summarize the duties under section 12 of the act",
        'Explain the song "In a Word"',
        "Explain how to keep it short",
        "Explain why names are limited to 63 characters",
        "Can the answer be given in two sentences?",
        "请说明如何避免出现死锁",
        "介绍一下如何用中文搜索",
        "请介绍三段式提交",
        "介绍四字成语",
        "介绍 Karmada 包括的几个部分",
        "摘要不能超过200字吗？",
        "请说明为什么密码最多8个字符",
        "合同可以用英文签吗？",
        "申请材料包括哪几个部分？",
        "第三句话是什么意思",
    ],
)
def test_a_subject_that_only_sounds_like_form_is_left_alone(goal):
    assert read_form(goal) == (goal, Constraints(language=language_of(goal)))


def test_the_form_of_a_very_long_goal_is_read_from_its_ends():
    goal = "Explain this. " + "compare a vs 和 " * 5000 + ". Answer in 30 words."
    assert read_form(goal)[1].max_words == 30


def test_chinese_is_counted_by_characters_and_punctuation_is_not_counted():
    assert count_words("Carry-over is 5 days | at most.") == 6
    assert count_words("Kueue 支持抢占。") == 5


def test_a_term_is_mentioned_only_as_a_whole_word():
    assert mentions("Taxis are paid.", "taxi")
    assert mentions("使用Kueue排队", "kueue")
    assert not mentions("Use the syntax.", "tax")


@pytest.mark.parametrize(
    ("goal", "names"),
    [
        ("Velmar 的 Push 和 Pull 模式有什么区别？", ["Push", "Pull"]),
        ("Compare the Push and Pull modes", ["Push", "Pull"]),
        ("Compare the price and weight of the X100 and X200", ["X100", "X200"]),
        ("Compare Bank of America and Chase", ["Bank of America", "Chase"]),
    ],
)
def test_what_the_compared_things_share_is_no_part_of_their_names(goal, names):
    assert read_form(goal)[1].compare == names


@pytest.mark.parametrize(
    "goal", ["Write 500 words on why leave expires", "请写500字谈年假为何失效"]
)
def test_a_call_to_write_so_much_wants_breadth(goal):
    assert read_question(goal).wants_breadth
