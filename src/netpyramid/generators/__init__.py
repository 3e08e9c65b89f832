"""Networks with a known answer."""

from netpyramid.generators.planted import nested, noise, planted

__all__ = ["nested", "noise", "planted"]
