"""Why a pair might be linked, in terms that a reader can check."""

import numpy as np
import polars as pl

from netpyramid._arrays import Ints
from netpyramid._run import checkpoint
from netpyramid.links import pairs
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid, module_ids

NAMED_PARTNERS = 5
_WORK_AT_ONCE = 50_000_000


def partners(network: Network, sources: Ints, targets: Ints) -> pl.DataFrame:
    """`shared_partners`, their number, and `partners`, those of them with the fewest links."""
    from netpyramid._kernels.links.walks import shared_partners

    links = network.undirected_adjacency
    degrees, order = np.diff(links.indptr), np.argsort(sources, kind="stable")
    us, vs = sources[order].astype(np.int32), targets[order].astype(np.int32)
    counts, rarest = np.zeros(len(us), np.int32), np.full((len(us), NAMED_PARTNERS), -1, np.int32)
    for span in pairs.spans(degrees[us] + degrees[vs], _WORK_AT_ONCE):
        checkpoint()
        part = slice(*span)
        shared_partners(links, us[part], vs[part], counts[part], rarest[part])
    names = network.names.extend_constant(None, 1)
    named = pl.DataFrame({str(i): names.gather(column) for i, column in enumerate(rarest.T)})
    listed = pl.concat_str(pl.all(), separator=", ", ignore_nulls=True).replace("", None)
    return named.select(shared_partners=pl.Series(counts), partners=listed)[np.argsort(order)]


def common_module(pyramid: Pyramid, sources: Ints, targets: Ints) -> pl.DataFrame:
    """`module`, the smallest that holds both ends, `module_size` and, once named, `module_name`."""
    smallest = np.full(len(sources), -1, np.int32)
    for labels in pyramid.labels[::-1]:
        together = (labels[sources] == labels[targets]) & (labels[sources] >= 0)
        smallest[together] = labels[sources[together]]
    about = pyramid.modules().select("module", module_size="size", module_name="name")
    table = (
        module_ids(smallest).to_frame("module").join(about, "module", "left", maintain_order="left")
    )
    return table if pyramid.names else table.drop("module_name")
