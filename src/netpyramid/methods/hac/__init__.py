"""Hierarchical agglomerative clustering (Park & Bader 2011, BMC Bioinformatics 12 Suppl 1:S44)."""

from netpyramid.methods.hac.engine import agglomerate
from netpyramid.methods.hac.tree import MergeTree
from netpyramid.methods.hac.variants import hac, hac_e, hac_es, hac_q

__all__ = ["MergeTree", "agglomerate", "hac", "hac_e", "hac_es", "hac_q"]
