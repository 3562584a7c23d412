"""Runs a command in a child process, and stops it at its limits whatever it is doing.

The engine checks its limits between steps, and so cannot stop one long call or one huge allocation. The
supervisor can. It waits a little past a limit, since the engine's own message says more. It then asks for
the process's stack, and ends the command if that shows a game being worked on. Anything else, such as
drawing a chart or waiting for the player, is no part of a solve and may go on.
"""

import gc
import os
import select
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from deckodds.cli import stacks
from deckodds.cli.supervised import ASK_FOR_STACK, INTERRUPT, Link, Message, messages_in, show_kept
from deckodds.limits import memory_in_use, out_of_memory, out_of_time

_POLL_SECONDS = 0.01
# A longer gap between two polls is a suspended job or a sleeping machine, and is not counted in full.
_LONGEST_POLL_SECONDS = 0.5
_GRACE_SECONDS, _GRACE_SHARE = 0.7, 0.1
_SECONDS_TO_EXIT = 0.4
_SECONDS_FOR_STACK = 0.5
_CLEAR_LINE_AND_SHOW_CURSOR = "\r\x1b[2K\x1b[?25h"


class Stop(NamedTuple):
    """Why the supervisor ended a command."""

    reason: str
    """A message for the user, or nothing after Ctrl-C."""


def supervise(command: Callable[[], int]) -> int | Stop:
    """The exit status of a command that is run in a child process, or why it had to be stopped."""
    readers, writers = zip(*(os.pipe() for _ in range(3)), strict=True)
    # Neither process may be ended by a signal before it has said what that is to do.
    held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, INTERRUPT})
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    parent, child = os.getpid(), os.fork()
    for end in writers if child else readers:
        os.close(end)
    if child:
        supervisor = _Supervisor(child, *readers)
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
        return supervisor.run()
    link = Link(*writers)
    link.attach(parent)
    signal.signal(INTERRUPT, _interrupt_once)
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
        status = command()
        signal.signal(INTERRUPT, signal.SIG_IGN)
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    link.finish(status)
    # Python would otherwise look through the whole game for garbage as it exits.
    gc.freeze()
    sys.exit(status)


def _interrupt_once(*_: object) -> NoReturn:
    signal.signal(INTERRUPT, signal.SIG_IGN)
    raise KeyboardInterrupt


@dataclass
class _Process:
    """What the child, or one of its workers, has said of itself."""

    timeout: float | None = None
    seconds: float = 0
    """The time since it gave that timeout."""
    max_memory: int = 0
    most_bytes: int | None = None
    """The limit on memory with its grace."""
    progress: str = ""

    @property
    def is_overdue(self) -> bool:
        if self.timeout is None:
            return False
        return self.seconds > self.timeout + max(_GRACE_SECONDS, self.timeout * _GRACE_SHARE)


class _Supervisor:
    def __init__(self, child: int, messages: int, stacks: int, kept: int) -> None:
        self._child, self._messages, self._stacks, self._kept = child, messages, stacks, kept
        self._received = {pipe: bytearray() for pipe in (messages, stacks, kept)}
        self._open = set(self._received)
        self._processes: dict[int, _Process] = defaultdict(_Process, {child: _Process()})
        self._status: int | None = None
        """The child's exit status, once it has gone."""
        self._ending: int | Stop | None = None
        """How the command ends if the child does not exit by the deadline."""
        self._deadline = float("inf")
        self._polled = time.monotonic()
        self._signal: int | None = None
        self._handlers = {
            number: signal.signal(number, self._note_signal)
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
            if signal.getsignal(number) != signal.SIG_IGN
        }

    def run(self) -> int | Stop:
        try:
            ending = self._watch()
        finally:
            self._kill_all()
            for number in self._handlers:
                signal.signal(number, signal.SIG_DFL)
        if isinstance(ending, Stop):
            with suppress(OSError):
                if sys.stderr.isatty():
                    print(end=_CLEAR_LINE_AND_SHOW_CURSOR, file=sys.stderr, flush=True)
                show_kept(self._received[self._kept])
        if self._signal not in (None, signal.SIGINT):
            signal.raise_signal(self._signal)
        return ending

    def _note_signal(self, number: int, _: object) -> None:
        self._signal = number

    def _watch(self) -> int | Stop:
        is_interrupted = False
        while True:
            self._poll()
            if self._status is not None:
                return self._status if self._status >= 0 else self._ending or self._crash(-self._status)
            if self._signal and not is_interrupted:
                is_interrupted = True
                os.kill(self._child, INTERRUPT)
                self._end_soon(Stop(""))
            if self._ending is None:
                for pid, process in list(self._processes.items()):
                    if stop := self._enforce(pid, process):
                        return stop
            elif time.monotonic() > self._deadline:
                return self._ending

    def _end_soon(self, ending: int | Stop) -> None:
        self._ending = ending
        self._deadline = min(self._deadline, time.monotonic() + _SECONDS_TO_EXIT)

    def _poll(self) -> None:
        """Wait a moment, and take in all that has happened."""
        # The pipes close just before the child can be reaped.
        wait = _POLL_SECONDS if self._open else _POLL_SECONDS / 20
        for pipe in select.select(list(self._open), [], [], wait)[0]:
            data = os.read(pipe, 1 << 20)
            self._received[pipe] += data
            if not data:
                self._open.remove(pipe)
        now = time.monotonic()
        for process in self._processes.values():
            process.seconds += min(now - self._polled, _LONGEST_POLL_SECONDS)
        self._polled = now
        for pid, message in messages_in(self._received[self._messages]):
            self._hear(self._processes[pid], message)
        if self._status is None and (found := os.waitpid(self._child, os.WNOHANG))[0]:
            self._status = os.waitstatus_to_exitcode(found[1])

    def _hear(self, process: _Process, message: Message) -> None:
        match message:
            case ("time", timeout):
                process.timeout, process.seconds = timeout, 0
            case ("memory", max_memory, most_bytes):
                process.max_memory, process.most_bytes = max_memory, most_bytes
            case ("progress", doing, done, total):
                count = f", {done:,} of {total:,}" if total else f", {done:,} so far" * bool(done)
                process.progress = f"{doing}{count}"
            case ("workers gone",):
                self._processes = defaultdict(_Process, {self._child: process})
            case ("finished", 0):
                self._processes.clear()
            case ("finished", status):
                # All has been said. Python can take many seconds more to free a large game.
                self._end_soon(status)

    def _enforce(self, pid: int, process: _Process) -> Stop | None:
        """Why a process must be stopped, if it must."""
        is_too_big = process.most_bytes is not None and memory_in_use(pid) > process.most_bytes
        if is_too_big:
            reason = out_of_memory(process.max_memory)
        elif process.timeout is not None and process.is_overdue:
            reason = out_of_time(process.timeout)
        else:
            return None
        stack = self._stack_of(pid)
        if self._ending is not None or self._status is not None or pid not in self._processes:
            return None
        if stack is not None and stack.is_working is not False and (is_too_big or process.is_overdue):
            progress = f"\nLast progress: {process.progress}." * bool(process.progress)
            return Stop(f"{reason}{stack.users_line()}{progress}")
        if is_too_big:
            process.most_bytes = None
        elif process.is_overdue:
            process.timeout = None
        return None

    def _stack_of(self, pid: int) -> stacks.Stack | None:
        """What a process is running, as far as it will say in a moment; `None` if it has gone."""
        dump, stack = self._received[self._stacks], None
        deadline = time.monotonic() + _SECONDS_FOR_STACK
        while stack is None or (stack.is_working is None and time.monotonic() < deadline):
            if stack is None or stack.is_cut_short:
                dump.clear()
                try:
                    os.kill(pid, ASK_FOR_STACK)
                except ProcessLookupError:
                    return None
            self._poll()
            stack = stacks.Stack.read(dump)
        return stack

    def _crash(self, number: int) -> Stop:
        cause = " The system may have run out of memory." * (number == signal.SIGKILL)
        return Stop(f"The work was ended by signal {number} ({signal.strsignal(number)}).{cause}")

    def _kill_all(self) -> None:
        for pid in self._processes.keys() - {self._child}:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        if self._status is None:
            os.kill(self._child, signal.SIGKILL)
            os.waitpid(self._child, 0)
        # The child may have written more than one poll reads.
        os.set_blocking(self._kept, False)
        with suppress(BlockingIOError):
            while data := os.read(self._kept, 1 << 20):
                self._received[self._kept] += data
