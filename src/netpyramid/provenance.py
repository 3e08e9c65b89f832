"""How a network or a pyramid came to be."""

import json
from collections.abc import Iterator, Mapping
from typing import Any


class Provenance(Mapping[str, Any]):
    """A read-only mapping of JSON values. Each look-up returns a fresh copy.

    >>> record = Provenance(method="strata", seed=0)
    >>> dict(record.updated(seed=7).noting("Layers were summed."))
    {'method': 'strata', 'seed': 7, 'notes': ['Layers were summed.']}
    """

    def __init__(self, entries: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        self._texts = {
            key: json.dumps(value, default=_plain)
            for key, value in {**(entries or {}), **more}.items()
        }

    def updated(self, **entries: Any) -> "Provenance":
        """A copy with these entries added or replaced."""
        return Provenance(self, **entries)

    def noting(self, *notes: str) -> "Provenance":
        """A copy with more `notes`: sentences that the summary shows to the user."""
        return self.updated(notes=[*self.get("notes", []), *notes])

    def __getitem__(self, key: str) -> Any:
        return json.loads(self._texts[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __repr__(self) -> str:
        return f"Provenance({dict(self)!r})"


def _plain(value: Any) -> Any:
    """NumPy values as Python's own, and anything else (a path, say) as text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
