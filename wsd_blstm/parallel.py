"""Apply a function of a model to a stream of batches, in order and in bounded memory."""

import pickle
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from prox.io.errors import InputError

MIN_BATCHES_PER_JOB = 6
"""By default a worker process starts only for this much work, which repays its start-up."""
MAX_DEFAULT_JOB_COUNT = 16
_ROUND_SIZE = MIN_BATCHES_PER_JOB * MAX_DEFAULT_JOB_COUNT  # batches that are held at a time

_worker_models: dict[str, Any] = {}  # in a worker process, the latest model, by its token


def split_batches[T](
    items: Iterable[T], max_size: int, get_size: Callable[[T], int] = lambda _: 1
) -> Iterator[list[T]]:
    """Yield consecutive items in lists, each ending once its total size reaches `max_size`.

    If `items` raises `InputError`, the items before the error are yielded first.
    """
    batch = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += get_size(item)
            if size >= max_size:
                yield batch
                batch = []
                size = 0
    except InputError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def map_batches[Model, Batch, Result](
    function: Callable[[Model, Batch], Result],
    model: Model,
    batches: Iterable[Batch],
    job_count: int | None = None,
) -> Iterator[Result]:
    """Yield `function(model, batch)` for each batch, in order.

    Args:
        function: It must be picklable, as must its arguments and its result.
        model: It is unpickled once in each worker.
        batches: They are read a round at a time.
        job_count: joblib's `n_jobs`, for its active back end. None takes that of an enclosing
            `joblib.parallel_config`, or else as many cores as the input repays.
    """
    if not job_count:
        rounds = split_batches(batches, _ROUND_SIZE)
        first_round = next(rounds, [])
        job_count = _choose_job_count(len(first_round))
        batches = chain(first_round, chain.from_iterable(rounds))
    if job_count == 1:
        yield from (function(model, batch) for batch in batches)
        return
    import cloudpickle
    import joblib  # slow to import

    # As an array, joblib shares the pickle through a memory map instead of copying it.
    payload = np.frombuffer(cloudpickle.dumps(model), np.uint8)
    run_task = joblib.delayed(_run_task)
    token = uuid.uuid4().hex
    round_size = _ROUND_SIZE * max(1, job_count // MAX_DEFAULT_JOB_COUNT)
    with joblib.Parallel(job_count, batch_size=1, return_as="generator") as parallel:
        for round_ in split_batches(batches, round_size):
            tasks = (run_task(function, token, payload, batch) for batch in round_)
            for result, messages in parallel(tasks):
                for message in messages:
                    warnings.warn(message, stacklevel=1)
                yield result


def _choose_job_count(batch_count: int) -> int:
    max_job_count = batch_count // MIN_BATCHES_PER_JOB
    if max_job_count < 2:
        return 1
    import joblib

    return joblib.parallel.get_active_backend()[1] or min(joblib.cpu_count(), max_job_count)


def _run_task(
    function: Callable[..., Any], token: str, payload: np.ndarray, batch: Any
) -> tuple[Any, list[Any]]:
    """Return the result for one batch, and the warnings for the parent process to show."""
    if (model := _worker_models.get(token)) is None:
        _worker_models.clear()
        model = _worker_models[token] = pickle.loads(payload.data)
    with warnings.catch_warnings(record=True) as caught:
        return function(model, batch), [warning.message for warning in caught]
