"""The options that choose a method and adjust it."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netpyramid.errors import InputError
from netpyramid.methods import DEFAULT_METHOD, METHODS, build, options_of

if TYPE_CHECKING:
    from netpyramid.network import Network
    from netpyramid.pyramid import Pyramid


def _option(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Method", show_default=False)


@dataclass(frozen=True)
class MethodOptions:
    """Each field but `method` is the option of that name in Python; None leaves its default."""

    method: Annotated[str, _option(f"One of {', '.join(METHODS)} (the first is the default).")] = (
        DEFAULT_METHOD
    )
    min_size: Annotated[int | None, _option("strata: the smallest module to keep.")] = None
    max_size: Annotated[int | None, _option("strata: the largest module to keep.")] = None
    likelihood: Annotated[str | None, _option("hac: ml (default) or bayes.")] = None
    threshold: Annotated[float | None, _option("pyramabs: the z-score cut (default 0).")] = None
    diffusion: Annotated[float | None, _option("ivd: how far to diffuse (the paper's a).")] = None
    step: Annotated[float | None, _option("ivd: sample links, with moves of this size.")] = None
    map_side: Annotated[int | None, _option("ivd: units along each side of the map.")] = None
    share: Annotated[float | None, _option("p-cliques: the share p (default 0.5).")] = None

    def chosen(self, fdr: float | None = None) -> dict[str, Any]:
        """The options to pass on. `fdr` is for enrichment too, so any method tolerates it."""
        accepted = options_of(self.method)
        given = {name: value for name, value in asdict(self).items() if value is not None}
        del given["method"]
        for name in given.keys() - accepted.keys():
            raise InputError(f"--{name.replace('_', '-')} is not an option of {self.method}.")
        return given | ({"fdr": fdr} if fdr is not None and "fdr" in accepted else {})

    def build(self, network: "Network", *, fdr: float | None = None, **running: Any) -> "Pyramid":
        return build(network, self.method, **running, **self.chosen(fdr))
