"""Figures for papers. Each function returns a Matplotlib figure, which `save` writes."""

from netpyramid.plot.blocks import matrix
from netpyramid.plot.canvas import require_image_name, save
from netpyramid.plot.curves import link_curves
from netpyramid.plot.panels import network
from netpyramid.plot.planes import pyramid
from netpyramid.plot.streams import alluvial

__all__ = ["alluvial", "link_curves", "matrix", "network", "pyramid", "require_image_name", "save"]
