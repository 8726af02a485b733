"""`region`, as a context manager and as a decorator."""

from __future__ import annotations

import functools
import inspect
import sys
import types
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any, TypeVar, cast, overload

from .library import c_text
from .stack import Resumable, begin, end

_Callable = Callable[..., Any]
_Function = TypeVar("_Function", bound=_Callable)


class Region:
    """What `region(name)` gives. It keeps no state, so threads and nested blocks may share one."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = c_text(name)

    def __enter__(self) -> None:
        begin(self._name)

    def __exit__(self, *exception: object) -> None:
        end(self._name)

    def __call__(self, function: _Function) -> _Function:
        if isinstance(function, (type, staticmethod)) or not callable(function):
            raise TypeError(f"{function!r} is neither a name nor a function; stepprof.region goes "
                            "below @staticmethod, @classmethod and @property")
        if inspect.isasyncgenfunction(function):
            wrap = _timed_async_generator
        elif inspect.iscoroutinefunction(function):
            wrap = _timed_coroutine
        elif inspect.isgeneratorfunction(function):
            wrap = _timed_generator
        else:
            wrap = _timed_function
        return cast(_Function, functools.wraps(function)(wrap(self._name, function)))


@overload
def region(name: str, /) -> Region: ...
@overload
def region(function: _Function, /) -> _Function: ...


def region(subject: str | _Callable, /) -> Region | _Callable:
    """Times a block or a function, however it is left.

    Use it as `with region("halo"):`, as `@region("halo")`, or as `@region`, which takes the
    function's qualified name. A decorated generator or coroutine is timed only while it runs, and
    each of its turns counts as a call.
    """
    if isinstance(subject, str):
        return Region(subject)
    return Region(getattr(subject, "__qualname__", type(subject).__qualname__))(subject)


# Each wrapper is of its function's own kind, since frameworks ask `inspect` which that is.


def _timed_function(name: bytes, function: _Callable) -> _Callable:
    def timed(*arguments: Any, **keywords: Any) -> Any:
        begin(name)
        try:
            return function(*arguments, **keywords)
        finally:
            end(name)
    return timed


def _timed_generator(name: bytes, function: _Callable) -> _Callable:
    def timed(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        return (yield from Resumable(name).drive(function(*arguments, **keywords)))
    flags = function.__code__.co_flags if inspect.isfunction(function) else 0
    return types.coroutine(timed) if flags & inspect.CO_ITERABLE_COROUTINE else timed


def _timed_coroutine(name: bytes, function: _Callable) -> _Callable:
    async def timed(*arguments: Any, **keywords: Any) -> Any:
        return await Resumable(name).drive(function(*arguments, **keywords))
    return timed


def _first_turn(body: AsyncGenerator[Any, Any]) -> Any:
    """Hides `body` from the event loop, which would close it at the same time as its wrapper."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda generator: None)
    try:
        return body.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


def _timed_async_generator(name: bytes, function: _Callable) -> _Callable:
    async def timed(*arguments: Any, **keywords: Any) -> AsyncGenerator[Any, Any]:
        body, resumable = function(*arguments, **keywords), Resumable(name)
        turn = _first_turn(body)
        while True:
            try:
                item = await resumable.drive(turn)
            except StopAsyncIteration:
                return
            try:
                turn = body.asend((yield item))
            except GeneratorExit:
                await resumable.drive(body.aclose())
                raise
            except BaseException as error:
                turn = body.athrow(error)
    return timed
