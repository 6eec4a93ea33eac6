import asyncio
import os
import sys
import textwrap
from uuid import uuid4

import psutil
import pytest

from reachnet.errors import NodeError
from tests.support.skill_folders import call, needs_sandbox, scoped_skill

pytestmark = needs_sandbox

# Leaves a detached process that ends by itself, and can be found by its mark.
LINGER = """
    import subprocess
    sleeper = [sys.executable, "-c", "import time; time.sleep(20)", arguments["mark"]]
    quiet = subprocess.DEVNULL
    subprocess.Popen(sleeper, start_new_session=True, stdout=quiet, stderr=quiet)
    time.sleep(arguments["seconds"])
    give(1)
"""


async def wait_until_running(mark: str, expected: bool) -> None:
    async with asyncio.timeout(10):
        while True:
            commands = (each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"]))
            if any(mark in command for command in commands) == expected:
                return
            await asyncio.sleep(0.02)


async def test_the_environment_holds_only_what_is_listed(tmp_path, home, monkeypatch):
    monkeypatch.setenv("UNRELATED", "private")
    names = await call(scoped_skill(tmp_path, home, "give(sorted(os.environ))"))
    given = "HOME LANG OMP_NUM_THREADS PATH PWD REACH_LANGUAGE REACH_SCOPE_R REACH_SCOPE_W USER"
    assert " ".join(name for name in names if name != "TZ") == given


async def test_a_skill_has_no_root_powers(tmp_path, home):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/locked").touch(0o000)
    code = """
        status = dict(line.split(":", 1) for line in open("/proc/self/status"))
        Path("../../out/program").touch()
        give({
            "uid": os.getuid(),
            "capabilities": int(status["CapEff"], 16),
            "no_new_privileges": int(status["NoNewPrivs"]),
            "reads_locked": works(open, "../../out/locked"),
            "sets_uid_bit": works(os.chmod, "../../out/program", 0o4755),
            "owns_devices": works(os.chmod, "/dev/null", os.stat("/dev/null").st_mode & 0o777),
            "creates_uid_bit": works(os.open, "../../out/other", os.O_CREAT, 0o4755),
            "system_writable": any(os.access(path, os.W_OK) for path in ("/", "/usr", sys.prefix)),
            "processes": sum(name.isdigit() for name in os.listdir("/proc")),
        })
    """
    assert await call(scoped_skill(tmp_path, home, code, write=["out"])) == {
        "uid": 65534,
        "capabilities": 0,
        "no_new_privileges": 1,
        "reads_locked": False,
        "sets_uid_bit": False,
        "owns_devices": False,
        "creates_uid_bit": False,
        "system_writable": False,
        "processes": 2,
    }


async def test_endless_output_is_stopped(tmp_path, home):
    code = "print('x' * 200_000, flush=True); time.sleep(20)"
    with pytest.raises(NodeError, match="printed more than its limit of 1,000"):
        await call(scoped_skill(tmp_path, home, code, max_result_bytes=1000))


async def test_one_process_cannot_take_more_memory(tmp_path, home):
    code = "give([works(bytes, megabytes * 2**20) for megabytes in (8, 128)])"
    assert await call(scoped_skill(tmp_path, home, code, limits={"memory_mb": 64})) == [True, False]


async def test_processes_share_one_memory_limit(tmp_path, home):
    code = "os.fork(); os.fork(); held = b'x' * 30 * 2**20; time.sleep(5)"
    with pytest.raises(NodeError, match="limit of 64 for memory_mb"):
        await call(scoped_skill(tmp_path, home, code, limits={"memory_mb": 64}))


@pytest.mark.parametrize("folder", [".", "/tmp", "/dev/shm"])
async def test_a_fresh_folder_fills_up(tmp_path, home, folder):
    code = f"give([works(Path('{folder}', name).write_bytes, bytes(700_000)) for name in 'ab'])"
    assert await call(scoped_skill(tmp_path, home, code, limits={"disk_mb": 1})) == [True, False]


async def test_a_granted_file_can_grow_only_so_much(tmp_path, home):
    (tmp_path / "out.log").write_bytes(bytes(2 * 2**20))
    code = "give([works(os.truncate, '../../out.log', size * 2**20) for size in (3, 4)])"
    node = scoped_skill(tmp_path, home, code, write=["out.log"], limits={"disk_mb": 1})
    assert await call(node) == [True, False]


async def test_many_small_files_in_a_scope_count_together(tmp_path, home):
    code = "[Path(f'../../out/{n}').write_bytes(bytes(500_000)) for n in range(8)]; time.sleep(5)"
    node = scoped_skill(
        tmp_path, home, code, write=["out"], limits={"disk_mb": 1}, max_result_bytes=1000
    )
    with pytest.raises(NodeError, match="limit of 1 for disk_mb"):
        await call(node)


async def test_processes_are_capped(tmp_path, home):
    code = """
        for _ in range(12):
            if os.fork() == 0:
                time.sleep(3); os._exit(0)
        time.sleep(3); give(1)
    """
    # The kernel refuses the fork, except to root, whose processes are counted from outside.
    failure = "limit of 4 for processes" if os.getuid() == 0 else "status 1"
    with pytest.raises(NodeError, match=failure):
        await call(scoped_skill(tmp_path, home, code, limits={"processes": 4}))


async def test_the_whole_tree_dies_on_time_out(tmp_path, home):
    mark = uuid4().hex
    node = scoped_skill(tmp_path, home, LINGER, timeout=1.5)
    running = asyncio.create_task(call(node, mark=mark, seconds=20))
    await wait_until_running(mark, True)
    with pytest.raises(NodeError, match=r"no result in 1\.5 s"):
        await running
    await wait_until_running(mark, False)


async def test_the_whole_tree_dies_on_cancellation(tmp_path, home):
    mark = uuid4().hex
    running = asyncio.create_task(call(scoped_skill(tmp_path, home, LINGER), mark=mark, seconds=20))
    await wait_until_running(mark, True)
    running.cancel()
    await asyncio.wait([running])
    await wait_until_running(mark, False)


async def test_cancelling_while_it_starts_leaves_nothing(tmp_path, home):
    mark = uuid4().hex
    node = scoped_skill(tmp_path, home, "time.sleep(20)", command=f"python3 main.py {mark}")
    for delay in range(12):
        running = asyncio.create_task(call(node))
        await asyncio.sleep(delay / 1000)
        running.cancel()
        await asyncio.wait([running])
    await wait_until_running(mark, False)


async def test_nothing_outlives_a_command_that_finishes(tmp_path, home):
    mark = uuid4().hex
    assert await call(scoped_skill(tmp_path, home, LINGER), mark=mark, seconds=0) == 1
    await wait_until_running(mark, False)


async def test_the_whole_tree_dies_with_the_agent(tmp_path, home):
    mark = uuid4().hex
    scoped_skill(tmp_path, home, LINGER)
    script = f"""
        import asyncio, pathlib
        from reachnet.sandbox.running import Sandbox
        folder = pathlib.Path("{tmp_path}/skills/probe")
        sandbox = Sandbox("probe", folder, pathlib.Path("{home.root}"))
        stdin = b'{{"mark": "{mark}", "seconds": 20}}'
        asyncio.run(sandbox.run(["python3", "main.py"], {{}}, stdin, bytearray()))
    """
    agent = await asyncio.create_subprocess_exec(sys.executable, "-c", textwrap.dedent(script))
    try:
        await wait_until_running(mark, True)
    finally:
        agent.kill()
        await agent.wait()
    await wait_until_running(mark, False)


async def test_without_a_sandbox_the_skill_is_refused_with_the_fix(tmp_path, home, monkeypatch):
    node = scoped_skill(tmp_path, home, "Path('../../ran.txt').write_text('x')", write=["ran.txt"])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NodeError, match="apt-get install bubblewrap"):
        await call(node)
    assert not (tmp_path / "ran.txt").exists()


async def test_a_sandbox_that_cannot_start_is_not_blamed_on_the_skill(tmp_path, home, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No permissions' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NodeError, match=r"was not run.*user namespaces"):
        await call(scoped_skill(tmp_path, home, "give(1)"))
