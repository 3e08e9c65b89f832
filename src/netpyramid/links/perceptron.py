"""A committee of small neural networks for weighted logistic regression.

It is written out because importing scikit-learn takes longer than this takes to fit.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Bools, Floats
from netpyramid._run import checkpoint, in_parallel

MEMBERS = 2
WIDTH = 32
# Products of this size are too small for BLAS to split among threads, so sums keep their order.
BATCH = 128
EPOCHS = 16
STEPS = 600, 4000
RATE = 0.01
PENALTY = 20.0

_PIECE = 16 * BATCH
_ONES = np.ones((1, BATCH), np.float32)


@dataclass(frozen=True)
class Committee:
    """Two hidden layers of rectified units, on the logarithms of features that are 0 or more."""

    scale: Floats
    mean: Floats
    spread: Floats
    layers: list[tuple[Floats, Floats]]
    """The weights and biases of each layer, stacked by member."""

    def log_odds(self, features: Floats, threads: int) -> Floats:
        """The mean over the members. Rounding depends on a row's place, so pieces have one size."""

        def of_piece(start: int) -> Floats:
            inputs = self.inputs(features[start : start + _PIECE])
            padded = np.pad(inputs, ((0, -len(inputs) % BATCH), (0, 0)))
            outputs = self.activations(padded.reshape(-1, 1, BATCH, inputs.shape[1]))[-1]
            return np.asarray(outputs.mean(axis=1, dtype=np.float64).ravel()[: len(inputs)])

        return np.concatenate(in_parallel(of_piece, range(0, len(features), _PIECE), threads))

    def inputs(self, features: Floats) -> Floats:
        return np.asarray((np.log(features + self.scale) - self.mean) / self.spread)

    def activations(self, inputs: Floats) -> list[Floats]:
        values = [inputs]
        for depth, (weights, biases) in enumerate(self.layers, 1):
            sums = values[-1] @ weights
            sums += biases
            values.append(np.maximum(sums, 0, out=sums) if depth < len(self.layers) else sums)
        return values


def fit(features: Floats, labels: Bools, weights: Floats, random: Generator) -> Committee:
    """Minimise the weighted log loss with Adam (Kingma & Ba 2015), at a falling rate."""
    typical = features[labels].mean(axis=0)
    scale = np.where(typical > 0, typical / 2, 1)
    logs = np.log(features + scale)
    sizes = (features.shape[1], WIDTH, WIDTH, 1)
    parameters, layers = _blank_layers(sizes)
    gradient, slopes = _blank_layers(sizes)
    for matrix, _ in layers:
        matrix[:] = random.normal(0, 0.5 / np.sqrt(matrix.shape[1]), matrix.shape)
    layers[-1][1][:] = -3
    committee = Committee(scale, logs.mean(axis=0), logs.std(axis=0) + 0.01, layers)
    inputs = committee.inputs(features)
    targets, shares = labels.astype(np.float32), (weights / BATCH).astype(np.float32)

    steps = int(np.clip(EPOCHS * len(labels) // BATCH, *STEPS))
    momentum, energy = np.zeros_like(parameters), np.zeros_like(parameters)
    for step, rows in enumerate(random.integers(len(labels), size=(steps, MEMBERS, BATCH)), 1):
        checkpoint()
        *values, output = committee.activations(inputs.take(rows, axis=0))
        error = (0.5 + 0.5 * np.tanh(output / 2) - targets[rows, None]) * shares[rows, None]
        for depth in reversed(range(len(layers))):
            matrix, (matrix_slope, bias_slope) = layers[depth][0], slopes[depth]
            np.matmul(values[depth].mT, error, out=matrix_slope)
            matrix_slope += PENALTY / len(labels) * matrix
            np.matmul(_ONES, error, out=bias_slope)
            if depth:
                error = (error @ matrix.mT) * (values[depth] > 0)
        momentum += 0.1 * (gradient - momentum)
        energy += 0.01 * (gradient**2 - energy)
        rate = RATE * min(step / 30, 1 - step / steps) * (1 - 0.99**step) ** 0.5
        parameters -= rate * momentum / (np.sqrt(energy) + 1e-8)
        parameters *= np.abs(parameters) > 1e-12  # Subnormal numbers are very slow.
    return committee


def _blank_layers(sizes: tuple[int, ...]) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    """Zeros as one vector, and as views by layer."""
    shapes = [(MEMBERS, rows, out) for into, out in pairwise(sizes) for rows in (into, 1)]
    stops = np.cumsum(np.prod(shapes, axis=1))
    vector = np.zeros(stops[-1], np.float32)
    views = [part.reshape(s) for part, s in zip(np.split(vector, stops[:-1]), shapes, strict=True)]
    return vector, list(zip(views[::2], views[1::2], strict=True))
