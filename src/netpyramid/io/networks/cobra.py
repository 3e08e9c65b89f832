"""A COBRA model as a network of metabolites: each substrate is linked to each product."""

import re
from itertools import product
from typing import Any

import polars as pl

from netpyramid._wording import counted
from netpyramid.io.networks.listing import Listing
from netpyramid.io.tabular import LINE

MAX_PARTICIPANTS = 30
# BiGG identifiers, then the names that models with other identifiers use.
CURRENCY = frozenset(
    (
        *("h", "h2o", "o2", "co2", "hco3", "nh4", "h2o2", "pi", "ppi", "na1", "k", "coa", "acp"),
        *("atp", "adp", "amp", "gtp", "gdp", "ctp", "cdp", "cmp", "utp", "udp"),
        *("nad", "nadh", "nadp", "nadph", "fad", "fadh2", "q8", "q8h2", "mqn8", "mql8"),
        *("h+", "proton", "water", "oxygen", "carbon dioxide", "bicarbonate", "ammonium", "nh3"),
        *("hydrogen peroxide", "phosphate", "orthophosphate", "diphosphate", "coenzyme a"),
        *("sodium", "na+", "potassium", "k+", "nad+", "nadp+", "nad(+)", "nadp(+)"),
    )
)


def cobra(name: str, model: dict[str, Any]) -> Listing:
    """Currency metabolites and biomass reactions are left out: they tie everything together."""
    metabolites = {str(one["id"]): str(one.get("name", "")) for one in model["metabolites"]}
    currency = {key for key, title in metabolites.items() if _is_currency(key, title)}
    listing = Listing(name=name, format="COBRA JSON", unit="reaction")
    rows = []
    for number, reaction in enumerate(model["reactions"], 1):
        amounts = reaction["metabolites"]
        substrates = [key for key, amount in amounts.items() if amount < 0]
        products = [key for key, amount in amounts.items() if amount > 0]
        pairs = len(substrates) * len(products)
        if len(amounts) > MAX_PARTICIPANTS or "biomass" in str(reaction["id"]).lower():
            listing.dropped["biomass reaction"] += pairs
            continue
        lower, upper = reaction.get("lower_bound", 0), reaction.get("upper_bound", 1)
        sides = (products, substrates) if upper <= 0 and lower < 0 else (substrates, products)
        kept = [pair for pair in product(*sides) if currency.isdisjoint(pair)]
        listing.dropped["currency metabolite"] += pairs - len(kept)
        rows += [(number, *pair, lower < 0 < upper) for pair in kept]
    schema = {LINE: pl.UInt32, "source": pl.String, "target": pl.String, "mutual": pl.Boolean}
    listing.batches = [pl.DataFrame(rows, schema, orient="row")]
    listing.nodes = pl.Series(list(metabolites.keys() - currency), dtype=pl.String)
    listing.warnings.append(
        "A row is a substrate and a product of one reaction. Left out are biomass reactions and "
        f"{counted(len(currency), 'currency metabolite')} (water, ions, ATP, NAD and the like)."
    )
    return listing


def _is_currency(key: str, title: str) -> bool:
    bare = re.sub(r"^m_|(_[a-z]\d?|\[\w+\])$", "", key.lower())
    return bare in CURRENCY or re.sub(r"\s*\[.*\]$", "", title.lower()) in CURRENCY
