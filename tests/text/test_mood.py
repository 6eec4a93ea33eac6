import pytest

from reachnet.text.mood import asks_how_it_stands, mood_of

OF_ONE_CASE = [
    "has it been refunded?",
    "Was ORD-2024-0815 refunded?",
    "Did you cancel it",
    "I asked for a refund last week. Has it arrived?",
    "Can you check whether it was cancelled?",
    "When will I get my refund?",
    "退款到账了吗？",
    "BK-1000取消了吗？",
    "帮我看看退了没",
    "Heron 现在有空吗？",
    "打印机可用吗",
]
OF_A_RULE = [
    "How long does a refund take?",
    "Can members cancel gym membership?",
    "If I cancel, what does it cost?",
    "Could you tell me when refunds are paid?",
    "游泳馆几点开放？",
    "周末开放吗？",
    "退款需要多久",
]
REQUESTS = [
    "can you refund it?",
    "Would you mind cancelling it?",
    "Why hasn't it shipped? Refund it.",
    "Have it delivered to 5 Elm Road",
    "Do a refund",
    'Send the message "has it shipped?"',
    "I moved to 5 Elm Road, is that ok?",
    "能帮我退款吗",
    "把它退了，好吗？",
    "",
]


@pytest.mark.parametrize("text", OF_ONE_CASE + OF_A_RULE)
def test_a_question_about_an_action_is_an_inquiry(text):
    assert (mood_of(text), asks_how_it_stands(text)) == ("inquiry", text in OF_ONE_CASE)


@pytest.mark.parametrize("text", REQUESTS)
def test_a_request_is_one_however_politely_put(text):
    assert mood_of(text) == "request"


@pytest.mark.parametrize("text", ["Can I cancel it?", "Could it be refunded?", "能退款吗 (order)"])
def test_asking_leave_is_neither(text):
    assert mood_of(text) == "permission"
