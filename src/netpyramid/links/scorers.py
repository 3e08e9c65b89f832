"""The scorers by name."""

from collections.abc import Callable

from netpyramid import adjacency
from netpyramid._arrays import frozen
from netpyramid._run import log, random_stream, thread_count
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.links import blocks, learned, paths
from netpyramid.links.diffusion import Diffusion
from netpyramid.links.pairs import Scorer
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

DEFAULT_SCORER = "learned"
_SIMPLE: dict[str, Callable[[Adjacency, int], Scorer]] = {
    "resource-allocation": paths.resource_allocation,
    "common-neighbours": paths.common_neighbours,
    "l3": paths.l3,
    "diffusion": Diffusion,
}
_OF_PYRAMID = {"blocks": blocks.of_modules, "tree": blocks.of_merge_tree}
NETWORK_SCORERS = (DEFAULT_SCORER, *_SIMPLE)
SCORERS = (*NETWORK_SCORERS, *_OF_PYRAMID)


def make_scorer(
    network: Network,
    pyramid: Pyramid | None = None,
    name: str = DEFAULT_SCORER,
    *,
    seed: int = 0,
    threads: int | None = None,
    missing: float = learned.MISSING,
) -> Scorer:
    """A scorer of node positions. `missing` is the share of links that chances suppose missing."""
    require_network(network)
    if pyramid is not None and not (
        isinstance(pyramid, Pyramid) and pyramid.network.names.equals(network.names)
    ):
        raise InputError("The pyramid must be a Pyramid over the same nodes as the network.")
    if name not in SCORERS:
        raise InputError(f"There is no scorer {name!r}. Choose from {', '.join(SCORERS)}.")
    random_stream(seed)  # A bad seed is refused even by a scorer that draws nothing.
    links, threads = scorable_links(network), thread_count(threads)
    if name in _SIMPLE:
        return _SIMPLE[name](links, threads)
    if name in _OF_PYRAMID:
        if pyramid is None:
            raise InputError(f"The scorer {name} needs a pyramid. Pass one from `build`.")
        return _OF_PYRAMID[name](links, pyramid)
    if len(learned.examples(links)) < learned.FEWEST_EXAMPLES:
        log.warning(
            "Too few links to learn from, so the scores are resource allocation, not chances."
        )
        return paths.resource_allocation(links, threads)
    return learned.Learned(links, seed, threads, missing)


def scorable_links(network: Network) -> Adjacency:
    """All layers together, without direction, at a mean weight of 1."""
    links = adjacency.unit_free(network.undirected_adjacency)
    return links._replace(weights=frozen(links.weights / links.weights.mean()))


def require_network(network: Network) -> None:
    if not isinstance(network, Network):
        raise InputError(
            f"Expected a Network, not a {type(network).__name__}. Pass it to read_network first."
        )
    if not network.n_links:
        raise InputError("The network has no links to predict from.")
