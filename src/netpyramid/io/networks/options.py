"""What a user can decide about reading a network."""

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args

from netpyramid._files import PathLike
from netpyramid.adjacency import Repeats
from netpyramid.errors import InputError

Negative = Literal["error", "drop", "absolute"]
Missing = Literal["error", "drop"]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `read_network`, which describes them."""

    directed: bool | None = None
    source: str | int | None = None
    target: str | int | None = None
    weight: str | int | None = None
    unweighted: bool = False
    min_weight: float | None = None
    negative: Negative = "error"
    missing: Missing = "error"
    repeats: Repeats = "max"
    organism: str | int | None = None
    interaction: str | None = None
    interaction_column: str | int | None = None
    largest_component: bool = False
    names: PathLike | None = None
    two_mode: bool = False
    header: bool | None = None
    sheet: str | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        for name, kind in {"negative": Negative, "missing": Missing, "repeats": Repeats}.items():
            if (value := getattr(self, name)) not in (choices := get_args(kind)):
                raise InputError(f"{name} is {value!r}. Choose from {', '.join(choices)}.")
        if (self.source is None) != (self.target is None):
            raise InputError("Give --source and --target together.")
        if self.min_weight is not None and not math.isfinite(self.min_weight):
            raise InputError(f"--min-weight must be a finite number, not {self.min_weight}.")

    @property
    def needs_weights(self) -> bool:
        """With `unweighted`, weights may still serve to choose the links."""
        choosing = self.min_weight is not None or self.negative == "drop"
        return not self.unweighted or choosing

    def in_force(self) -> dict[str, Any]:
        """The rule for repeats and whatever differs from the defaults, without folder names."""
        chosen = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}
        names = {} if self.names is None else {"names": Path(self.names).name}
        return {"repeats": self.repeats, **chosen, **names}
