"""Rerun the papers' experiments: print their tables, and redraw docs/images/papers."""

import logging

from benchmarks.papers import diffusion, hac, pyramabs_nested, pyramabs_real
from benchmarks.parts import run_parts

logging.disable(logging.WARNING)
run_parts(
    __doc__,
    pyramabs_nested.nested,
    pyramabs_nested.sweeps,
    pyramabs_real.dip,
    pyramabs_real.metabolism,
    pyramabs_real.social,
    hac.links,
    hac.genetic,
    diffusion.uetz,
)
