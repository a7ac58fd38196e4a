"""A notebook asks an object how to show it. Models know no renderer, so the top of the package registers one here."""

from collections.abc import Callable

_renderers: list[Callable[[object], str]] = []


def register(as_html: Callable[[object], str]) -> None:
    _renderers.append(as_html)


class ShownInNotebooks:
    def _repr_html_(self) -> str:
        return _renderers[-1](self)
