"""The four methods, each a merge score on the one engine."""

from netpyramid._nesting import nest
from netpyramid.errors import InputError
from netpyramid.methods.hac.engine import Likelihood, Score, agglomerate
from netpyramid.network import Network
from netpyramid.provenance import Provenance
from netpyramid.pyramid import Pyramid


def hac(
    network: Network, *, seed: int = 0, threads: int = 1, likelihood: Likelihood = "ml"
) -> Pyramid:
    """Merge the groups whose links to all other groups are most alike.

    A merge of a and b scores Σ f(e_ak + e_bk, (n_a + n_b) n_k) − f(e_ak, n_a n_k) −
    f(e_bk, n_b n_k) over the other groups k and the layers, for e links between groups of n nodes.
    With h = t − e, f(e, t) is e ln e + h ln h − t ln t for the `likelihood` "ml", and
    ln Beta(e + 1, h + 1) for "bayes". Nothing is random, so the seed has no effect.

    Two groups with no links inside, and all links between them:

    >>> network = Network.from_links("aaabbbccc", "xyzxyzxyz")
    >>> pyramid = hac(network)
    >>> pyramid.members("M1"), pyramid.members("M2"), pyramid.merge_tree.shape
    (['a', 'b', 'c'], ['x', 'y', 'z'], (5, 4))
    """
    if likelihood not in ("ml", "bayes"):
        raise InputError(f"likelihood is {likelihood!r}. Choose from ml, bayes.")
    return _pyramid(network, likelihood, threads)


def hac_e(network: Network, *, seed: int = 0, threads: int = 1) -> Pyramid:
    """Merge the groups with the highest link density between them, e_ab / (n_a n_b)."""
    return _pyramid(network, "density", threads)


def hac_es(network: Network, *, seed: int = 0, threads: int = 1) -> Pyramid:
    """Merge by link density plus the mean Jaccard index of the neighbours of two members."""
    return _pyramid(network, "shared", threads)


def hac_q(network: Network, *, seed: int = 0, threads: int = 1) -> Pyramid:
    """Merge by the gain in modularity (Clauset, Newman & Moore 2004, Phys Rev E 70:066111)."""
    return _pyramid(network, "modularity", threads)


def _pyramid(network: Network, score: Score, threads: int) -> Pyramid:
    tree = agglomerate(list(network.layers.values()), score=score, threads=threads)
    notes = []
    if network.weighted:
        notes.append("HAC ignored the weights: every link counts the same, however weak.")
    if network.directed:
        notes.append("HAC ignored direction: a link either way counts as one link.")
    if len(network.layers) > 1:
        notes.append(f"HAC scored each of the {len(network.layers)} layers and added the scores.")
    if tree.shortcut:
        notes.append(tree.shortcut)
    labels = nest([tree.bottom_labels(), tree.top_labels()], network.n_nodes).labels
    return Pyramid(network, labels, merge_tree=tree.linkage, provenance=Provenance().noting(*notes))
