"""Naming modules by function: enrichment, proposals for unknown nodes, and checks."""

from netpyramid.annotations import Annotations
from netpyramid.enrichment.annotating import annotate
from netpyramid.enrichment.checks import check_levels, check_links
from netpyramid.enrichment.matching import match
from netpyramid.enrichment.prediction import propose_functions
from netpyramid.enrichment.significance import enrich

__all__ = [
    "Annotations",
    "annotate",
    "check_levels",
    "check_links",
    "enrich",
    "match",
    "propose_functions",
]
