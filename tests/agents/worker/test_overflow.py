import json

import pytest

from tests.support.skill_folders import needs_sandbox, write_skill
from tests.support.workers import ask, taking, write_agent


@needs_sandbox
@pytest.mark.parametrize(("count", "files"), [(3, 0), (51, 1), (4000, 1)])
async def test_a_result_that_is_shown_in_part_comes_whole_as_a_file(start, tmp_path, count, files):
    code = 'give([{"id": n} for n in range(arguments["count"])])'
    parameters = taking("count", count={"type": "integer"})
    write_skill(tmp_path, code, "list_events", parameters=parameters)
    task = await ask(start(write_agent(tmp_path)), f"list events, count={count}")
    attached = [(file.name, json.loads(file.content)) for file in task.reply.files]
    assert attached == [("step-1.json", [{"id": n} for n in range(count)])] * files
    assert task.result.summary.count("attached as `step-1.json`") == files
