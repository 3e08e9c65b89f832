"""OBO ontologies, and carrying annotations up through them."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from netpyramid._run import log
from netpyramid.annotations import Catalogue, incidence
from netpyramid.errors import InputError

PROPAGATING = ("is_a", "part_of")
REGULATING = ("regulates", "positively_regulates", "negatively_regulates")
DEEPEST = 100
"""Steps from a term to its furthest ancestor. GO needs fewer than 20."""

_TAGS = ("id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by")
_ESCAPES = {r"\\": "\\", r"\n": " ", r"\t": " ", r"\W": " "} | {f"\\{c}": c for c in ':,"()[]{}!'}


class Ontology(NamedTuple):
    name: str
    terms: pl.DataFrame
    """Sorted by `term`, with `name`, `category`, `grouping`. Obsolete terms have no parents."""
    ids: pl.DataFrame
    """Every `term` id that can be used, with the `number` of each live term that it stands for."""
    parents: Any
    """Terms × terms, true from a term to each that it implies."""


def read_obo(lines: pl.Series, name: str, *, regulates: bool) -> Ontology:
    """Take the `[Term]` stanzas from the lines of an OBO file."""
    tags = _tags(lines)

    def values(tag: str) -> pl.DataFrame:
        return tags.filter(tag=tag).select("term", pl.col("value").alias(tag))

    obsolete = values("is_obsolete").filter(is_obsolete="true")["term"]
    # GO marks the terms that only group others as not for annotation.
    grouping = values("subset").filter(pl.col("subset").str.contains("^gocheck_do_not"))["term"]
    terms = (
        values("id")
        .join(values("name"), "term", "left")
        .join(values("namespace"), "term", "left")
        .group_by("term")
        .min()
        .sort("term")
        .select(
            "term",
            pl.col("name").str.replace_many(_ESCAPES).fill_null(pl.col("term")),
            category=pl.col("namespace").fill_null(name),
            grouping=pl.col("term").is_in(grouping.implode()),
        )
    )
    if terms.is_empty():
        raise InputError(
            f"{name} has no [Term] stanzas. Give an ontology in OBO format, such as go-basic.obo."
        )
    live = (
        terms.select("term")
        .with_row_index("number")
        .filter(~terms["term"].is_in(obsolete.implode()))
    )
    renamed = [
        values("alt_id").select(old="alt_id", term="term"),
        values("replaced_by").select(old="term", term="replaced_by"),
    ]
    ids = _with_old_ids(live, pl.concat(renamed))
    words = pl.col("relationship").str.extract_groups(r"^(?<relation>\S+)\s+(?<parent>\S+)")
    related = values("relationship").with_columns(words).unnest("relationship")
    followed = pl.col("relation").is_in(PROPAGATING + (REGULATING if regulates else ()))
    edges = (
        pl.concat([values("is_a"), related.filter(followed).select("term", is_a="parent")])
        .join(live, "term")
        .join(ids.select(is_a="term", parent="number"), "is_a")
    )
    parents = incidence(edges["number"].to_numpy(), edges["parent"].to_numpy(), (len(terms),) * 2)
    return Ontology(name, terms, ids, parents)


def knows_any(ontology: Ontology, catalogue: Catalogue) -> bool:
    return catalogue.terms["term"].is_in(ontology.ids["term"].implode()).any()


def propagate(catalogue: Catalogue, ontology: Ontology) -> Catalogue:
    """Give each gene the ancestors of its terms. Ids that the ontology lacks are left out."""
    given = catalogue.terms.select("term").with_row_index("given")
    known = given.join(ontology.ids, "term")
    _report_ids(catalogue.name, given["term"], known, ontology)
    shape = (len(given), len(ontology.terms))
    own = incidence(known["given"].to_numpy(), known["number"].to_numpy(), shape)
    implied = _with_ancestors(own, ontology)
    used = np.unique(implied.indices)
    each = incidence(np.arange(len(used)), used, (len(used), shape[1]))
    depths = np.diff(_with_ancestors(each, ontology).indptr) - 1
    terms = ontology.terms[used].with_columns(depth=depths.astype(np.int32))
    members = implied.T.tocsr()[used] @ catalogue.members
    return replace(catalogue, terms=terms.select(catalogue.terms.columns), members=members)


def _tags(lines: pl.Series) -> pl.DataFrame:
    """`term`, `tag` and `value`, without comments and trailing modifiers."""
    line, value = pl.col("line"), pl.col("value")
    opens = line.str.starts_with("[")
    rows = (
        lines.str.strip_chars()
        .to_frame("line")
        .filter(opens | line.str.contains(f"^(?:{'|'.join(_TAGS)}|subset):"))
        .with_columns(stanza=opens.cum_sum(), kind=pl.when(opens).then(line).forward_fill())
        .filter(pl.col("kind").str.starts_with("[Term]"), ~opens)
        .select("stanza", line.str.splitn(":", 2).struct.rename_fields(["tag", "value"]))
        .unnest("line")
        .with_columns(value.str.replace(r"\s+(?:\{[^{}]*=.*\}\s*)?(?:!.*)?$", "").str.strip_chars())
    )
    return rows.join(
        rows.filter(tag="id").select("stanza", term="value").unique("stanza"), "stanza"
    )


def _with_old_ids(live: pl.DataFrame, renamed: pl.DataFrame) -> pl.DataFrame:
    """Follow chains of alternative ids and replacements. A cycle never reaches a live term."""
    renamed = renamed.join(live, left_on="old", right_on="term", how="anti")
    ids = fresh = live
    for _ in range(DEEPEST):
        reached = renamed.join(fresh, "term").select("number", term="old").unique()
        fresh = reached.join(ids, ["number", "term"], "anti")
        if fresh.is_empty():
            break
        ids = pl.concat([ids, fresh])
    return ids


def _with_ancestors(reached: Any, ontology: Ontology) -> Any:
    fresh = reached
    for _ in range(DEEPEST + 1):
        fresh = (fresh @ ontology.parents) > reached
        if not fresh.nnz:
            return reached
        reached = reached + fresh
    raise InputError(
        f"{ontology.name} has terms nested more than {DEEPEST} deep. Check its is_a lines."
    )


def _report_ids(file: str, given: pl.Series, known: pl.DataFrame, ontology: Ontology) -> None:
    moved = known["term"].filter(known["term"] != ontology.terms["term"][known["number"]])
    if len(moved):
        log.info(f"Mapped {moved.n_unique():,} alternative or replaced term ids in {file}.")
    lost = given.filter(~given.is_in(known["term"].implode()))
    if len(lost):
        log.warning(
            f"Left out {len(lost):,} of {len(given):,} term ids in {file}, such as {lost[0]}: they "
            f"are obsolete or not in {ontology.name}. A full ontology of the same date has them."
        )
