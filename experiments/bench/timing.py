"""Time several implementations of the same work."""

import gc
import os
import statistics
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing import get_context

from joblib import cpu_count

type Work = Callable[[], object]

_THREAD_VARIABLES = ("TF_NUM_INTRAOP_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
_work: Work  # in a worker process


@dataclass(frozen=True)
class Comparison:
    """The time that a peer and this project take for the same work."""

    work: str
    peer: str
    peer_seconds: float
    our_seconds: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds

    def __str__(self) -> str:
        times = f"{self.our_seconds:.3g} s against {self.peer_seconds:.3g} s"
        return f"{self.ratio:6.2f}x  {self.work}: {times} ({self.peer})"


def measure_seconds(work: Work) -> float:
    """Return the wall time of one call."""
    gc.collect()  # or one contender would pay for another's garbage
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_alternately(contenders: Mapping[str, Work], rounds: int) -> dict[str, float]:
    """Return each contender's median seconds after a warm-up. Alternating spreads noise evenly."""
    times = [
        {name: measure_seconds(work) for name, work in contenders.items()}
        for _ in range(rounds + 1)
    ]
    return {name: statistics.median(seconds[name] for seconds in times[1:]) for name in contenders}


def compare_in_processes(
    work: str, ours: Callable[[], Work], peers: Mapping[str, Callable[[], Work]], rounds: int
) -> Comparison:
    """Compare this project with the fastest peer, under that peer's fastest thread setting.

    A thread pool's size is fixed when its library starts, so each contender has a process of its
    own. Each peer runs with one thread per operation, and with as many as there are cores.

    Args:
        work: A description of the work.
        ours: A picklable function that prepares our work, and returns it.
        peers: The same for each peer, by name.
        rounds: The number of timed rounds.
    """
    with ExitStack() as stack:

        def start_worker(prepare: Callable[[], Work], environment: dict[str, str]) -> Work:
            pool = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            pool.submit(_prepare_work, prepare, environment).result()
            return lambda: pool.submit(_run_work).result()

        contenders = {
            f"{name}, threads={count}": start_worker(
                prepare, dict.fromkeys(_THREAD_VARIABLES, str(count))
            )
            for name, prepare in peers.items()
            for count in {1, cpu_count()}
        }
        times = time_alternately(contenders | {"ours": start_worker(ours, {})}, rounds)
    peer = min(contenders, key=times.__getitem__)
    return Comparison(work, peer, times[peer], times["ours"])


def _prepare_work(prepare: Callable[[], Work], environment: dict[str, str]) -> None:
    global _work
    os.environ.update(environment)
    _work = prepare()


def _run_work() -> None:
    _work()
