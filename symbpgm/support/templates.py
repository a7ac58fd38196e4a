"""Templates of HTML and XML. Whatever is put into one is escaped, unless it is marked as markup."""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment, Template


@functools.cache
def _environment(package: str) -> "Environment":
    import jinja2  # slow to import, and text output does without it

    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def template(package: str, name: str) -> "Template":
    """A file of the package's `templates` folder."""
    return _environment(package).get_template(name)
