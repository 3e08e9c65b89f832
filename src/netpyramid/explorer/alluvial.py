"""The explorer's page for modules through time."""

import numpy as np
import polars as pl

from netpyramid._files import PathLike, staged_file
from netpyramid.dynamics.description import methods_text
from netpyramid.dynamics.history import History
from netpyramid.explorer.page import render_page
from netpyramid.explorer.report import NotebookView
from netpyramid.plot import ribbons

_ABSENT = -2
_TERMS_SHOWN = 5


def write_history(history: History, path: PathLike) -> None:
    """Write the alluvial diagram as one offline page, on which choosing a node shows its path."""
    page = _page(history)
    with staged_file(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


def show_history(history: History, *, height: int = 720) -> NotebookView:
    """The same page in a notebook: make this the last line of a cell."""
    return NotebookView(_page(history), height)


def _page(history: History) -> str:
    table = ribbons.flows(history)
    order = ribbons.lane_order(history, table)
    terms: list[list[tuple[str, float]]] = [[] for _ in range(history.n_tracks)]
    if history.enrichment is not None:
        best = history.enrichment.filter(pl.int_range(pl.len()).over("track") < _TERMS_SHOWN)
        for track, name, q_value in best.select("track", "name", "q_value").iter_rows():
            terms[int(track[1:]) - 1].append((name, q_value))
    events = history.events().with_columns(at=history.times.search_sorted(history.events()["time"]))
    inputs = [source["name"] for source in history.inputs]
    data = {
        "times": ribbons.time_labels(history),
        "breaks": ribbons.long_intervals(history),
        "nodes": history.nodes.to_list(),
        "symbols": None if history.symbols is None else history.symbols.to_list(),
        "names": history.names,
        "terms": terms,
        "labels": np.where(history.present, history.labels, _ABSENT).ravel(),
        "sizes": history.sizes.T.ravel(),
        "order": order,
        "prominent": ribbons.by_prominence(history),
        "ribbons": {
            name: column.astype(np.float32) if column.dtype.kind == "f" else column
            for name, column in ribbons.ribbons(history, table, order)._asdict().items()
        },
        "events": events.filter(pl.col("event") != "move")
        .select("at", "event", pl.col("from_track", "to_track").str.slice(1).cast(pl.Int64) - 1)
        .rows(),
        "moves": int((events["event"] == "move").sum()),
        "methods": methods_text(history),
    }
    title = f"{inputs[0]} to {inputs[-1]}" if len(inputs) > 2 else ", ".join(inputs)
    return render_page("alluvial", title or "Modules through time", data)
