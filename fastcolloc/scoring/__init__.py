"""What a measure is: the formulas in `measures` register here, and callers look them up."""

from ._registry import (
    Measure,
    MeasureLike,
    Subcounts,
    WordCounts,
    list_subpatterns,
    log_of_base,
    register_measure,
    resolve_measure,
)

__all__ = [
    "Measure",
    "MeasureLike",
    "Subcounts",
    "WordCounts",
    "list_subpatterns",
    "log_of_base",
    "register_measure",
    "resolve_measure",
]
