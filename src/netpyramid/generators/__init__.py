"""Networks with a known answer."""

from netpyramid.generators.changing import drifting, lasting_noise, scripted
from netpyramid.generators.planted import nested, noise, planted

__all__ = ["drifting", "lasting_noise", "nested", "noise", "planted", "scripted"]
