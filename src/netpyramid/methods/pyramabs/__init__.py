"""Pyramabs: cut the backbone of a proximity network, then do the same with the modules."""

from netpyramid.methods.pyramabs._levels import pyramabs
from netpyramid.methods.pyramabs._proximity import proximity

__all__ = ["proximity", "pyramabs"]
