from reachnet_agents.worker.tables import MAX_ROWS, tables_in
from reachnet_agents.worker.wording import Wording


def test_records_become_a_table_in_which_text_stays_text():
    orders = [{"id": "A Inc.", "客户": "华东", "sum": 1.5}, {"id": "<b>|*", "sum": None}]
    value = {"dialogs": [{"type": "alert"}], "login": "kept", "orders": orders, "none": []}
    assert tables_in([value], Wording("orders"))[0].splitlines() == [
        "| id       | 客户 | sum |",
        "| -------- | ---- | --- |",
        "| A Inc.   | 华东 | 1.5 |",
        "| `<b>\\|*` |      |     |",
    ]


def test_a_long_table_says_what_it_leaves_out_and_files_make_none():
    rows = [{"n": number} for number in range(MAX_ROWS + 7)]
    files = {"files": [{"name": "a.csv", "base64": "MQ=="}]}
    table, rest = tables_in([rows, files], Wording("查询订单"))
    assert (len(table.splitlines()), rest) == (MAX_ROWS + 2, "另有 7 行未显示。")
