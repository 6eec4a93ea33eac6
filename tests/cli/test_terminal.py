from reachnet_cli.terminal import show_table


def test_columns_line_up_in_any_script_and_no_cell_steers_the_terminal(capsys):
    show_table(["goal", "state"], [["年假", "done"], ["a\x1b[2J", 3]])

    assert capsys.readouterr().out.splitlines() == [
        "goal        state",
        "年假        done",
        "a\\u001b[2J  3",
    ]


def test_a_cell_that_is_too_wide_or_has_lines_stays_in_its_column(capsys):
    show_table(["id", "text"], [[1, "x" * 500], [2, "one\ntwo"]])

    lines = [line.rstrip() for line in capsys.readouterr().out.splitlines()]
    assert lines[1:] == [f"1   {'x' * 396}", f"    {'x' * 104}", "2   one", "    two"]
