"""One bubblewrap process: its input, its bounded output, and its end."""

import asyncio
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import IO

import anyio

STDERR_BYTES = 64 * 1024

_CHUNK_BYTES = 64 * 1024
_DYING_SECONDS = 5


class SandboxProcess:
    """It starts at once. `stderr` is filled in as it runs."""

    def __init__(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        descriptors: Sequence[int],
        stdin: bytes,
        output_bytes: int,
        stderr: bytearray,
    ) -> None:
        self.stdout = bytearray()
        self.overflowed = False
        self._output_bytes = output_bytes
        self._stderr = stderr
        # Not the loop's own subprocesses: uvloop forks, which holds the loop up for longer the more
        # memory the agent has. `Popen` copies nothing. A session of its own leaves it no terminal.
        self._child = Popen(
            command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=variables,
            pass_fds=descriptors,
            start_new_session=True,
        )
        self._attending = asyncio.create_task(self._attend(stdin))

    async def stop(self) -> None:
        self._kill()
        await self.ends_within(_DYING_SECONDS)

    async def ends_within(self, seconds: float) -> bool:
        await asyncio.wait([self._attending], timeout=seconds)
        if self._child.poll() is not None:
            self._kill()
        return self._attending.done()

    @property
    def was_killed(self) -> bool:
        return (self._child.returncode or 0) < 0

    async def _attend(self, stdin: bytes) -> None:
        child = self._child
        assert child.stdin and child.stdout and child.stderr
        # bubblewrap holds the pipes until it exits, so there is then nothing left to wait for.
        with child:
            try:
                await asyncio.gather(
                    _feed(child.stdin, stdin),
                    _drain(child.stdout, self._take_output),
                    _drain(child.stderr, self._take_errors),
                )
            except BaseException:
                self._kill()
                raise

    def _take_output(self, data: bytes) -> None:
        if len(self.stdout) + len(data) <= self._output_bytes:
            self.stdout += data
        else:
            self.overflowed = True
            self._kill()

    def _take_errors(self, data: bytes) -> None:
        self._stderr += data
        # The end is kept, since that is where the error is. A secret is not cut in two, because
        # the cut is at a line's end.
        if len(self._stderr) > STDERR_BYTES:
            del self._stderr[: self._stderr.find(b"\n", -STDERR_BYTES) + 1 or None]

    def _kill(self) -> None:
        """The group holds the first process of the sandbox, and all the others die with that."""
        if not self._attending.done():
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)


async def _feed(pipe: IO[bytes], content: bytes) -> None:
    os.set_blocking(pipe.fileno(), False)
    left = memoryview(content)
    with pipe, suppress(BrokenPipeError):
        while left := left[os.write(pipe.fileno(), left) :]:
            await anyio.wait_writable(pipe.fileno())


async def _drain(pipe: IO[bytes], take: Callable[[bytes], None]) -> None:
    while True:
        await anyio.wait_readable(pipe.fileno())
        if not (data := os.read(pipe.fileno(), _CHUNK_BYTES)):
            return
        take(data)
