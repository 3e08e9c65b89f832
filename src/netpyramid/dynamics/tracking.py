"""From snapshots to a `History`."""

import datetime
import math
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import polars as pl

from netpyramid import _run
from netpyramid._arrays import Floats, Ints
from netpyramid._nesting import nest
from netpyramid.dynamics import bandwidth as bandwidths
from netpyramid.dynamics.candidates import Found, credible, find, find_roughly
from netpyramid.dynamics.coupling import METHODS, Series
from netpyramid.dynamics.fit import Links
from netpyramid.dynamics.history import History
from netpyramid.dynamics.levels import around_tracks
from netpyramid.dynamics.matching import match_tracks
from netpyramid.dynamics.paths import Paths
from netpyramid.dynamics.regrouping import regroup, with_wholes, without_absent
from netpyramid.errors import InputError
from netpyramid.network import Network, canonical_order
from netpyramid.provenance import Provenance
from netpyramid.pyramid import Pyramid

MAX_TIME_POINTS = 2000
_ROUNDS = 4


def track(
    snapshots: Iterable[Network] | Mapping[Any, Network],
    method: str = METHODS[0],
    *,
    times: Iterable[Any] | None = None,
    bandwidth: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
) -> History:
    """Follow modules through a series of networks.

    `snapshots` are in order of time, or a mapping from times to networks. `times` are numbers or
    dates, one for each (default: 0, 1, …). A node that a snapshot lacks is absent at that time.

    At time t the `method`, "strata" or "dhac" (Park & Bader 2012, Bioinformatics 28:i40), sees
    snapshot s with the weight exp(−|t − s| / bandwidth). The `bandwidth` is chosen from the data,
    or given in the unit of `times` (days for dates); at 0 each snapshot is clustered on its own.
    Neither `threads` nor an `executor` for the snapshots changes the result.

    >>> from netpyramid.generators import scripted
    >>> apart, joined = [0] * 9 + [1] * 9 + [2] * 9, [0] * 18 + [2] * 9
    >>> history = track(scripted([apart, apart, joined, joined], 0.9, 0.02))
    >>> history
    <History: 4 time points, 27 nodes, 3 tracks>
    >>> history.events().rows()
    [(2, 'merge', 'T2', 'T1', None, 9)]
    """
    stamps, networks = _in_order(snapshots, times)
    if method not in METHODS:
        raise InputError(f"track has no method {method!r}. Choose from {', '.join(METHODS)}.")
    if bandwidth is not None and not 0 <= bandwidth < math.inf:
        raise InputError(f"The bandwidth must be a number from 0 up, not {bandwidth}.")
    _run.random_stream(seed)
    threads = _run.thread_count(threads)

    nodes = pl.concat([network.names for network in networks]).unique()
    nodes = nodes.gather(canonical_order(nodes))
    present = np.array([nodes.is_in(network.names.implode()).to_numpy() for network in networks])
    observed = np.flatnonzero([network.n_links for network in networks])
    aligned = [networks[t] if present[t].all() else networks[t].on_nodes(nodes) for t in observed]
    series = Series(aligned, _as_numbers(stamps)[observed], present[observed])

    labels, widths = np.full(present.shape, -1, np.int32), np.full(len(networks), np.nan)
    record = Provenance(method=method, seed=seed, version=import_module("netpyramid").__version__)
    record = record.updated(parameters={"bandwidth": bandwidth})
    pyramids = [Pyramid(network, nest([], network.n_nodes).labels) for network in networks]
    if len(observed):
        labels[observed], widths[observed], found = _follow(
            series, method, bandwidth, seed, threads, executor
        )
        for at, one in zip(observed, found, strict=True):
            pyramids[at] = around_tracks(one.pyramid, labels[at, present[at]], networks[at])
    made = tuple(replace(pyramid, provenance=record) for pyramid in pyramids)
    return History(
        stamps, nodes, present, labels, made, widths, record.noting(*_notes(networks, method))
    )


def _follow(
    series: Series,
    method: str,
    bandwidth: float | None,
    seed: int,
    threads: int,
    executor: Executor | None,
) -> tuple[Ints, Floats, list[Found]]:
    """The tracks, the bandwidths, and what the method found."""
    links = [Links.of(snapshot) for snapshot in series.snapshots]
    if bandwidth is None:
        widths = bandwidths.choose(series, links, method, seed, threads, executor)
    else:
        widths = np.full(len(links), float(bandwidth))

    spread = partial(_run.replicate, threads=threads, executor=executor)
    tasks = [(series.window(at, width), links[at]) for at, width in enumerate(widths)]
    found = credible(spread(partial(find, method, seed), tasks, title="Finding modules"))
    labels = np.array([one.labels for one in found])
    if bandwidth != 0 and len(links) > 1:
        single = [series.window(at, 0) for at in range(len(links))]
        alone = spread(partial(find_roughly, method, seed), single, title="Finding brief modules")
        offers = [[near.sharp, own] for near, (own, _) in zip(found, alone, strict=True)]
        paths = Paths(series, links, labels)
        with _run.stage("Timing the changes", _ROUNDS) as advance:
            for _ in range(_ROUNDS):
                before = labels.copy()
                regroup(labels, series.present, links, offers)
                paths.improve(labels)
                paths.improve(labels)
                advance(1)
                if np.array_equal(before, labels):
                    break
        labels = with_wholes(without_absent(labels, links), series.present, links)
    with _run.stage("Matching modules to tracks"):
        return match_tracks(labels, series.present), widths, found


def _in_order(
    snapshots: Iterable[Network] | Mapping[Any, Network], times: Iterable[Any] | None
) -> tuple[pl.Series, list[Network]]:
    if isinstance(snapshots, Mapping):
        times, snapshots = snapshots.keys() if times is None else times, snapshots.values()
    networks = list(snapshots) if isinstance(snapshots, Iterable) else []
    if not networks or not all(isinstance(network, Network) for network in networks):
        raise InputError("track needs a list of one or more Networks. See read_network.")
    if len(networks) > MAX_TIME_POINTS:
        raise InputError(f"{len(networks):,} snapshots are over the limit of {MAX_TIME_POINTS:,}.")
    try:
        values = list(range(len(networks)) if times is None else times)
        stamps = pl.Series("time", np.array(values) if _is_numpy(values) else values, strict=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"Times must be numbers or dates: {error}") from error
    if len(stamps) != len(networks):
        raise InputError(f"There are {len(stamps)} times for {len(networks)} snapshots.")
    usable = stamps.dtype.is_numeric() or stamps.dtype in (pl.Date, pl.Datetime, pl.Time)
    if not usable or not np.isfinite(_as_numbers(stamps)).all():
        raise InputError("Times must be all finite numbers, or all dates.")
    if stamps.is_duplicated().any():
        twice = stamps.filter(stamps.is_duplicated())[0]
        raise InputError(f"Two snapshots have the time {twice}. Give each its own.")
    return stamps.sort(), [networks[at] for at in stamps.arg_sort()]


def _is_numpy(values: list[Any]) -> bool:
    return all(isinstance(value, np.generic) for value in values)


def _as_numbers(stamps: pl.Series) -> Floats:
    """Dates count in days."""
    if stamps.dtype.is_numeric():
        return stamps.cast(pl.Float64).to_numpy()
    return ((stamps - stamps[:1]) / datetime.timedelta(days=1)).to_numpy()


def _notes(networks: list[Network], method: str) -> list[str]:
    empty = sum(not network.n_links for network in networks)
    notes = {
        f"No link is in {empty:,} of the snapshots. Tracks and events pass over those.": empty,
        "Direction was ignored.": any(network.directed for network in networks),
        "DHAC ignored the weights in finding modules.": (
            method == "dhac" and any(network.weighted for network in networks)
        ),
    }
    return [note for note, applies in notes.items() if applies]
