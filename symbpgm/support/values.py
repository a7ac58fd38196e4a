"""What the immutable values of symbpgm share."""

from dataclasses import dataclass, fields
from types import MappingProxyType


@dataclass(frozen=True, eq=False, repr=False)
class Immutable:
    """It is pickled as its fields alone. What was computed from them stays behind, and is computed again if needed."""

    def __reduce__(self) -> tuple[object, ...]:
        given = {each.name: getattr(self, each.name) for each in fields(self)}
        plain = {name: dict(value) if isinstance(value, MappingProxyType) else value for name, value in given.items()}
        return _rebuilt, (type(self), plain)

    def _read_only(self, *names: str) -> None:
        for name in names:
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))


def _rebuilt(kind: type[Immutable], given: dict[str, object]) -> Immutable:
    return kind(**given)
