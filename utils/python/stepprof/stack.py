"""The regions that are open on each thread, and setting them aside at a yield or an await."""

from __future__ import annotations

import threading
import types
from collections.abc import Generator
from typing import Any

from .library import library


class _Thread(threading.local):
    def __init__(self) -> None:
        self.names: list[bytes] = []


_thread = _Thread()


def begin(name: bytes) -> None:
    library().begin(name)
    _thread.names.append(name)


def end(name: bytes) -> None:
    library().end(name)
    names = _thread.names
    # The library has ended those that were left open inside it, too.
    if name in names:
        while names.pop() != name:
            pass


class Resumable:
    """The region of one generator or coroutine, which is open only while that runs.

    Other code runs on the thread in between, and the next turn may be on another thread. So the
    regions that it has opened itself end with each turn, and begin again with the next.
    """

    def __init__(self, name: bytes) -> None:
        self._name = name
        self._inner: list[bytes] = []
        self._depth = 0

    def __enter__(self) -> None:
        self._depth = len(_thread.names)
        for name in (self._name, *self._inner):
            begin(name)

    def __exit__(self, *exception: object) -> None:
        names = _thread.names[self._depth:]
        self._inner = names[1:]
        for name in reversed(names):
            end(name)

    @types.coroutine
    def drive(self, body: Any) -> Generator[Any, Any, Any]:
        """As `yield from body` or `await body`, with each of its turns inside the region."""
        resume, argument = body.send, None
        while True:
            try:
                with self:
                    item = resume(argument)
            except StopIteration as stop:
                return stop.value
            try:
                resume, argument = body.send, (yield item)
            except GeneratorExit:
                with self:
                    body.close()
                raise
            except BaseException as error:
                resume, argument = body.throw, error
