"""Analyses that repeat a method."""

from netpyramid.evaluation.links import LinkEvaluation, held_out_links
from netpyramid.evaluation.survival import stability

__all__ = ["LinkEvaluation", "held_out_links", "stability"]
