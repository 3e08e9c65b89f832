"""Iterative vector diffusion: let vectors spread along the links, then cluster them on a map."""

from netpyramid.methods.ivd._diffusion import diffuse
from netpyramid.methods.ivd._modules import ivd

__all__ = ["diffuse", "ivd"]
