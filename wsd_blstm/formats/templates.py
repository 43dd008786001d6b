"""The Jinja templates in `data/`."""

from collections.abc import Iterator
from typing import Any


def render_template(name: str, **variables: Any) -> Iterator[str]:
    """Yield a page in fragments. Every variable is escaped, so that users' text stays text."""
    from jinja2 import Environment, PackageLoader  # slow to import

    environment = Environment(loader=PackageLoader("wsd_blstm.formats", "data"), autoescape=True)
    return environment.get_template(name).generate(variables)
