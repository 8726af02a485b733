"""Usage: regions.py SCENARIO. Each checks what Python sees, and leaves the run to its caller."""

import asyncio
import inspect
import os
import sys
import threading
import unittest

import stepprof
from stepprof import region

check = unittest.TestCase()


@region
def leaf(number=1):
    """Doubles."""
    return 2 * number


class Solver:
    @region
    def step(self):
        return leaf()

    @staticmethod
    @region("fail")
    def fail():
        with region("inner"):
            raise KeyError("lost")


def functions():
    assert (leaf(number=4), leaf.__name__, leaf.__doc__) == (8, "leaf", "Doubles.")
    shared = region("größe")
    with shared, shared:
        assert Solver().step() == 2
    check.assertRaises(KeyError, Solver.fail)
    stepprof.value("residual", 2)
    stepprof.value("residual", 0.5)
    stepprof.metadata("cells", 64)
    assert stepprof.dump("solve", 2**40) == stepprof.flush() == stepprof.Status.OK
    assert stepprof.actuator("size", 2, 1, 3) == 2 and not stepprof.stop_requested()
    assert any(name.startswith("interval-000000") for name in os.listdir("run"))
    assert not {"pandas", "h5py", "numpy"} & set(sys.modules)


def threads():
    inside = threading.Barrier(4)

    @region("work")
    def work():
        inside.wait()
        for _ in range(100):
            leaf()

    team = [threading.Thread(target=work) for _ in range(4)]
    with region("main"):
        for thread in team:
            thread.start()
        for thread in team:
            thread.join()


def generators():
    @region("echo")
    def echo():
        with region("held"):
            sent = yield 1
            try:
                yield sent
            except KeyError:
                leaf()
        return "done"

    assert inspect.isgeneratorfunction(echo)
    turns = echo()
    assert next(turns) == 1
    leaf()
    thread = threading.Thread(target=lambda: stepprof.value("sent", turns.send(5)))
    thread.start()
    thread.join()
    with check.assertRaises(StopIteration) as stop:
        turns.throw(KeyError())
    assert stop.exception.value == "done"

    with region("abandon"):
        turns = echo()
        next(turns)
        turns.close()


def coroutines():
    closed = []

    @region("wait")
    async def wait():
        with region("held"):
            await asyncio.sleep(0)
        return leaf()

    @region("task")
    async def task():
        return await wait()

    @region("stream")
    async def stream():
        try:
            yield 1
            yield 2
        finally:
            await asyncio.sleep(0)
            closed.append(True)

    @region("cancelled")
    async def cancelled():
        await asyncio.Event().wait()

    async def main():
        assert await asyncio.gather(task(), task()) == [2, 2]
        assert [item async for item in stream()] == [1, 2]
        victim = asyncio.create_task(cancelled())
        await asyncio.sleep(0)
        victim.cancel()
        await asyncio.wait([victim])
        assert victim.cancelled()
        assert await unfinished.asend(None) == 1

    assert inspect.iscoroutinefunction(task) and inspect.isasyncgenfunction(stream)
    unfinished = stream()
    asyncio.run(main())
    assert closed == [True, True]


def mistakes():
    check.assertRaisesRegex(TypeError, "3 is neither a name nor a function", region, 3)
    check.assertRaisesRegex(TypeError, "below @staticmethod", region, staticmethod(leaf))
    check.assertRaisesRegex(TypeError, "neither", region("class"), Solver)
    check.assertRaisesRegex(ValueError, "null character", region, "a\0b")
    check.assertRaisesRegex(TypeError, "'x' has to be a number", stepprof.value, "x", "1")
    check.assertRaisesRegex(TypeError, "has to be a str, not bytes", stepprof.dump, b"x", 1)
    check.assertRaises(TypeError, stepprof.dump, "x", 1.5)
    check.assertRaisesRegex(OverflowError, "64 bits", stepprof.dump, "x", 2**63)


globals()[sys.argv[1]]()
