"""A pool of workers with time and memory limits.

Each worker is a pebble pool of one. In a shared pebble pool a task cannot choose the worker that has its model warm,
and an idle worker's death breaks the pool for everyone.
"""

import multiprocessing
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from pebble import ProcessExpired, ProcessPool

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.workers import process

T = TypeVar("T")
START_SECONDS = 120
_WATCH_SECONDS = 0.1
_TURN_SECONDS = 0.005
# Of the memory limit. Where a worker held less than this before a task, a second try would end the same way.
_CROWDING = 0.05
# With SIGPROF, a CAD reader that loops ends itself.
_SIGNALS = ("SIGSEGV", "SIGBUS", "SIGABRT", "SIGFPE", "SIGILL", "SIGPROF")
# The numbers are Windows's access violation, stack overflow and abort.
_FAULTS = (*(-each for each in signal.Signals if each.name in _SIGNALS), 0xC0000005, 0xC00000FD, 0xC0000409)
_SIMPLIFY = "Publish a smaller part of the model, or export it with fewer triangles."
# Linux ends a worker when the thread that started it ends, so one lasting thread starts them all.
_starter = ThreadPoolExecutor(1, "worker-starter")


class WorkerFaultError(MeshCueError):
    """The worker's own native code crashed; nothing killed it from outside."""


class _CrowdedOutError(MeshCueError):
    """Past the memory limit, of which earlier tasks' caches took a part."""


def stopping() -> MeshCueError:
    return MeshCueError(Code.SERVER_UNAVAILABLE, "The server is stopping.", "Call again once it is back.")


class Worker:
    def __init__(self, modules: tuple[str, ...], yields: bool) -> None:
        context: Any = multiprocessing.get_context("spawn")
        self._pool: Any = ProcessPool(max_workers=1, context=context)
        self._started = _starter.submit(self._pool.schedule, process.prepare, [modules, yields]).result()
        self._start_deadline = time.monotonic() + START_SECONDS
        self._stopping = threading.Lock()
        self._stopped = False
        self._is_used = False
        self.warm: deque[str] = deque(maxlen=8)

    @property
    def has_started(self) -> bool:
        return bool(self._started.done())

    @property
    def usable(self) -> bool:
        return not self._stopped and (not self.has_started or self._is_alive())

    def _is_alive(self) -> bool:
        with suppress(psutil.Error):
            return not self._started.exception() and self._process().status() != psutil.STATUS_ZOMBIE
        return False

    def _process(self) -> psutil.Process:
        return psutil.Process(self._started.result())

    def _await_start(self, check: Callable[[], None]) -> None:
        while not wait([self._started], _WATCH_SECONDS).done:
            check()
            if time.monotonic() > self._start_deadline:
                self.stop()
                raise MeshCueError(Code.WORKER_FAILED, "The geometry process did not start.", "Call again.")

    def run(self, task: Callable[[], T], seconds: float, memory: int, check: Callable[[], None]) -> T:
        running, held = None, 0
        try:
            self._await_start(check)
            watched = self._process()
            held, self._is_used = watched.memory_info().rss if self._is_used else 0, True
            running = self._pool.schedule(process.execute, [task, seconds])
            deadline = time.monotonic() + seconds
            while not wait([running], _WATCH_SECONDS).done:
                check()
                if time.monotonic() > deadline:
                    raise MeshCueError(Code.MODEL_LIMIT, f"The work took longer than {seconds:g} s.", _SIMPLIFY)
                with suppress(psutil.NoSuchProcess):  # pebble is about to say how it ended
                    if watched.memory_info().rss > memory:
                        raise MemoryError
            result: T = running.result()
            return result
        except MemoryError:
            self.stop()
            cause = f"The work needed more than {memory // limits.MIB:,} MiB of memory."
            kind: type[MeshCueError] = _CrowdedOutError if held > memory * _CROWDING else MeshCueError
            raise kind(Code.MODEL_LIMIT, cause, _SIMPLIFY) from None
        except (ProcessExpired, BrokenExecutor, psutil.NoSuchProcess) as error:
            kind = WorkerFaultError if getattr(error, "exitcode", None) in _FAULTS else MeshCueError
            remedy = "Try again. If it crashes again, export the model anew or in another format."
            raise kind(Code.WORKER_FAILED, "The geometry process crashed.", remedy) from None
        finally:
            if running and not running.done():
                self.stop()

    def stop(self) -> None:
        # The pool's owner and the task's thread may both be here, and pebble's `join` would close each pipe for both.
        with self._stopping:
            if self._stopped:
                return
            self._stopped = True
            self._pool.stop()
            if self.has_started and self._is_alive():
                with suppress(psutil.Error):
                    self._process().kill()
            self._pool.join()


class Pool:
    def __init__(
        self, size: int, seconds: float, memory: int, modules: tuple[str, ...] = (), *, yields: bool = False
    ) -> None:
        """Workers start on demand, and load `modules` before their first task. One that `yields` has a low priority."""
        self._seconds = seconds
        self._memory = memory
        self._modules = modules
        self._yields = yields
        self._places = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._all: list[Worker] = []
        self._idle: list[Worker] = []
        self._warming: dict[str, threading.Event] = {}
        self._stopped = False

    @property
    def busy(self) -> bool:
        return len(self._idle) < len(self._all)

    def start_one(self, modules: tuple[str, ...] = ()) -> None:
        """So that the first task does not wait for a process to start. From now on workers load these modules too."""
        with self._lock:
            self._modules = tuple(dict.fromkeys(self._modules + modules))
            if not (self._all or self._stopped):
                self._idle.append(self._add())

    def run(self, task: Callable[[], T], *, about: str = "", check: Callable[[], None] = lambda: None) -> T:
        """Blocks until `task` is done. It prefers a worker that had a task `about` the same; `check` may abort it."""
        # Another worker would have to load the same, and would be no sooner done.
        while (warming := self._warming.get(about)) and not warming.wait(_WATCH_SECONDS):
            check()
        return self._run(task, about, check)

    def warm_up(self, task: Callable[[], object], about: str) -> None:
        """Runs a task that only loads things, unless a worker has them already. Others `about` the same wait for it."""
        if any(about in worker.warm and worker.usable for worker in self._all):
            return
        done = threading.Event()
        if self._warming.setdefault(about, done) is done:
            try:
                self._run(task, about, lambda: None)
            finally:
                del self._warming[about]
                done.set()

    def _run(self, task: Callable[[], T], about: str, callers_check: Callable[[], None]) -> T:
        def check() -> None:
            if self._stopped:
                raise stopping()
            callers_check()

        while self._stopped or not self._places.acquire(timeout=_WATCH_SECONDS):
            check()
        try:
            while not (worker := self._take(about)):
                check()
                time.sleep(_TURN_SECONDS)
            try:
                return self._run_on(worker, task, about, check)
            except _CrowdedOutError:
                return self._run_on(self._take_new(), task, about, check)
        finally:
            self._places.release()

    def _run_on(self, worker: Worker, task: Callable[[], T], about: str, check: Callable[[], None]) -> T:
        if about and about not in worker.warm:
            worker.warm.append(about)
        try:
            return worker.run(task, self._seconds, self._memory, check)
        except Exception:
            # A worker that is stopped between two steps can fail in any of pebble's ways.
            if self._stopped:
                raise stopping() from None
            raise
        finally:
            with self._lock:
                self._idle.append(worker)

    def _take_new(self) -> Worker:
        with self._lock:
            if self._stopped:
                raise stopping()
            return self._add()

    def _take(self, about: str) -> Worker | None:
        """None while a busy worker may be free sooner than a new one has started."""
        with self._lock:
            if self._stopped:
                raise stopping()
            for dead in [worker for worker in self._idle if not worker.usable]:
                self._idle.remove(dead)
                self._all.remove(dead)
                dead.stop()
            if not self._idle:
                self._idle.append(self._add())
            started = [worker for worker in self._all if worker.has_started]
            if not (free := [worker for worker in self._idle if worker in started or not started]):
                return None
            # Else the one used last, which has the most libraries loaded.
            worker = next((worker for worker in free if about in worker.warm), free[-1])
            self._idle.remove(worker)
            return worker

    def _add(self) -> Worker:
        self._all.append(Worker(self._modules, self._yields))
        return self._all[-1]

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        for worker in list(self._all):
            worker.stop()
