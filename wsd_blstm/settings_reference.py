"""Print the reference of settings: `python -m wsd_blstm.settings_reference > docs/settings.md`."""

from typing import Any

from wsd_blstm.config import SYSTEMS, CommonConfig, Config
from wsd_blstm.formats.templates import render_template
from wsd_blstm.presets import PRESETS


def format_reference() -> str:
    """Return the Markdown page, with a table for each group of settings."""
    readers: dict[Any, list[str]] = {CommonConfig: ["every system"]}
    for name, spec in SYSTEMS.items():
        for group in spec.groups:
            readers.setdefault(group, []).append(f"`{name}`")
    paper = Config(**PRESETS["paper"])
    best = Config(**PRESETS["best"])
    return "".join(render_template("settings.md", readers=readers, paper=paper, best=best))


if __name__ == "__main__":
    print(format_reference(), end="")
