"""Remembering what was computed from a model."""

import functools
import weakref
from collections.abc import Callable
from typing import TypeVar

from symbpgm.model.model import Model

T = TypeVar("T")


def per_model(compute: Callable[[Model], T]) -> Callable[[Model], T]:
    """Compute once for each model, which is safe because models never change."""
    known: weakref.WeakKeyDictionary[Model, T] = weakref.WeakKeyDictionary()

    @functools.wraps(compute)
    def remembered(model: Model) -> T:
        if model not in known:
            known[model] = compute(model)
        return known[model]

    return remembered
