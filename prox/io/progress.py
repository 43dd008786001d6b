"""Progress bars on standard error."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from tqdm import tqdm


def create_progress_bar(
    title: str, total: int | None, unit: str, shown: bool, **options: Any
) -> tqdm:
    """Return a bar that refreshes every 0.1 s on a terminal, and every 10 s in a log file.

    Args:
        title: The text before the bar.
        total: The number of units, if it is known.
        unit: The name of one unit.
        shown: False disables the bar.
        **options: Passed to `tqdm`.
    """
    interval = 0.1 if sys.stderr.isatty() else 10
    return tqdm(
        desc=title, total=total, unit=unit, disable=not shown, mininterval=interval, **options
    )


def iterate_chunks[T](
    items: Sequence[T], size: int, title: str, unit: str
) -> Iterator[Sequence[T]]:
    """Yield slices of `size` items, with a progress bar that appears after five seconds."""
    shown = len(items) > size
    with create_progress_bar(title, len(items), unit, shown, delay=5, leave=False) as bar:
        for start in range(0, len(items), size):
            chunk = items[start : start + size]
            yield chunk
            bar.update(len(chunk))
