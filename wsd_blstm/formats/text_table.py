"""Format aligned tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len


def format_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], float_format: str = ".1f"
) -> str:
    """Format a table whose columns are separated by two spaces.

    A column that contains a number is right-aligned. Strings are never parsed as numbers.

    Args:
        header: The column names.
        rows: The cells of each row. None is an empty cell.
        float_format: The format specification of floats.

    Returns:
        The lines of the table, without a trailing newline.
    """
    columns = [_format_column(cells, float_format) for cells in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def _format_column(cells: Sequence[object], float_format: str) -> list[str]:
    texts = [
        "" if cell is None else format(cell, float_format if isinstance(cell, float) else "")
        for cell in cells
    ]
    width = max(map(cell_len, texts))
    align = str.rjust if any(isinstance(cell, int | float) for cell in cells) else str.ljust
    return [align(text, width + len(text) - cell_len(text)) for text in texts]
