import inspect

from dbos._sys_db import SystemDatabase


def test_the_pinned_dbos_still_has_the_method_that_is_wrapped():
    names = list(inspect.signature(SystemDatabase._execute_prepared).parameters)
    assert names[:5] == ["self", "conn", "name", "values", "build"]
