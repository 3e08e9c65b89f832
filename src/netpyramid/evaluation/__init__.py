"""Analyses that repeat a method."""

from netpyramid.evaluation.links import LinkEvaluation, held_out_links

__all__ = ["LinkEvaluation", "held_out_links"]
