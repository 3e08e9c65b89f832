"""Random numbers inside kernels, from a state that the caller owns."""

import numpy as np

from netpyramid._arrays import Ints
from netpyramid._jit import inlined


@inlined
def draw(state: Ints) -> float:
    """Uniform on (0, 1), from a 64-bit linear congruential generator in `state[0]`."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return float(((np.int64(state[0]) >> 12) & (2**52 - 1)) + 0.5) / 2.0**52
