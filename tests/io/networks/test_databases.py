import pytest

from netpyramid import InputError

STRING = (
    "protein1 protein2 experimental combined_score; "
    "9.a.1 9.b 0 900; 9.b 9.a.1 0 900; 9.b 9.c 80 400"
)
BIOGRID_PAIRS = ("BioGRID ID", "Systematic Name", "Official Symbol", "Organism ID")
BIOGRID_HEADER = [
    "#BioGRID Interaction ID",
    *(f"{kind} Interactor {side}" for kind in BIOGRID_PAIRS for side in "AB"),
    "Experimental System Type",
    "Score",
]
BIOGRID = "; ".join(
    row.replace(" ", "\t") if isinstance(row, str) else "\t".join(row)
    for row in (
        BIOGRID_HEADER,
        "1 1 2 - - TP53 MDM2 9606 9606 physical -",
        "2 2 1 - - MDM2 TP53 9606 9606 genetic -0.3",
        "3 1 3 - ORF3 TP53 - 9606 9606 physical 0.5",
        "4 2 4 - - MDM2 TP53 9606 9913 physical -",
    )
)


def mitab(a, b, kind="MI:0915(physical association)", score="-", negative="-", taxon=9606):
    cells = ["-"] * 42
    cells[:2], cells[9:12] = (a, b), ("taxid:9606(human)", f"taxid:{taxon}", kind)
    cells[4], cells[14], cells[35] = '"an open quote', score, negative
    return "\t".join(cells)


@pytest.mark.parametrize("cutoff", [700, 0.7])
def test_string_cutoff_works_on_either_scale(read, cutoff):
    assert read(STRING, min_weight=cutoff).links().rows() == [("9.a.1", "9.b", 900)]


def test_string_channel_and_organism(read):
    assert read(STRING, weight="experimental").links().rows() == [("9.b", "9.c", 80)]
    mixed = f"{STRING}; 9.c 11.z 0 500"
    assert "mixes 2 organisms" in read(mixed).provenance["notes"][-1]
    assert read(mixed, organism=9) == read(STRING) == read(STRING, organism=9)
    with pytest.raises(InputError, match=r"No row has both.*taxon 9 in 3 rows"):
        read(STRING, organism="human")


def test_biogrid_keeps_types_and_organisms_apart(read):
    network = read(BIOGRID)
    assert network.links().rows() == [
        ("MDM2", "TP53", 1, "genetic"),
        ("MDM2", "TP53", 1, "physical"),
        ("MDM2", "TP53 (taxon 9913)", 1, "physical"),
        ("ORF3", "TP53", 1, "physical"),
    ]
    assert "--organism human" in network.provenance["notes"][0]


def test_biogrid_filters(read):
    network = read(BIOGRID, organism="human", interaction="physical")
    assert (network.nodes, list(network.layers)) == (("MDM2", "ORF3", "TP53"), ["physical"])
    dropped = {"another organism": 1, "another type of interaction": 1}
    assert network.provenance["rows"] == {"read": 4, "kept": 2, "merged": 0, "dropped": dropped}
    scored = read(BIOGRID, weight="Score", missing="drop", interaction="physical")
    assert scored.links().rows() == [("ORF3", "TP53", 0.5)]
    with pytest.raises(InputError, match="The types are genetic, physical"):
        read(BIOGRID, interaction="chemical")
    with pytest.raises(InputError, match="NCBI taxon number"):
        read(BIOGRID, organism="dragon")


def test_mitab_rows(read):
    rows = [
        mitab("uniprotkb:P1", "DIP-2N|uniprotkb:P2(x)"),
        mitab("uniprotkb:P1", 'chebi:"CHEBI:1"', taxon=-2),
        mitab("uniprotkb:P1", "uniprotkb:P3", negative="true"),
        mitab("uniprotkb:P1", "-"),
        mitab("uniprotkb:P2", 'db:"a|b"|x:y', 'psi-mi:"MI:2370"(lethality)'),
    ]
    network = read("; ".join(rows))
    assert network.links().drop("weight").rows() == [
        ("P2", "db:a|b", "genetic"),
        ("CHEBI:1", "P1", "physical"),
        ("P1", "P2", "physical"),
    ]
    dropped = {"marked as no interaction": 1, "one interactor only": 1}
    assert network.provenance["rows"]["dropped"] == dropped


def test_mitab_score_is_a_weight_only_if_every_row_has_one(read):
    rows = [
        mitab("x:1", "x:2", score="author score:high|intact-miscore:0.37"),
        mitab("x:2", "x:3", score="intact-miscore:0.9|lpr:7"),
    ]
    assert read("; ".join(rows)).links()["weight"].to_list() == [0.37, 0.9]
    partial = "; ".join([*rows, mitab("x:3", "x:4")])
    assert not read(partial).weighted
    assert read(partial, weight="lpr", missing="drop").links().rows() == [("x:2", "x:3", 7)]
    with pytest.raises(InputError, match=r"line 3: .*--missing drop"):
        read(partial, min_weight=0.5)


def test_a_row_of_totals_under_biogrid_is_refused(read):
    totals = "\t".join(["Total", "6", "10", "", "", "", "", "38424", "38731", "", "0.2"])
    with pytest.raises(InputError, match=r"line 6: .*totals"):
        read(f"{BIOGRID}; {totals}")
    second_half = "\t".join(
        ["rest", "of", "a", "cell", "that", "ran", "over", "two", "lines", "of", "text"]
    )
    with pytest.raises(InputError, match=r"line 6: .*two lines"):
        read(f"{BIOGRID}; {second_half}")
    nameless = "5 1 77 - - TP53 - 9606 9606 physical -".replace(" ", "\t")
    assert "77" in read(f"{BIOGRID}; {nameless}").nodes


MITAB_HEADER = [
    "ID(s) interactor A",
    "ID(s) interactor B",
    "Alt. ID(s) interactor A",
    "Alt. ID(s) interactor B",
    "Alias(es) interactor A",
    "Alias(es) interactor B",
    "Interaction detection method(s)",
    "Publication 1st author(s)",
    "Publication Identifier(s)",
    "Taxid interactor A",
    "Taxid interactor B",
    "Interaction type(s)",
    "Source database(s)",
    "Interaction identifier(s)",
    "Confidence value(s)",
]


def mitab_columns(order):
    rows = [
        mitab("uniprotkb:P1", "uniprotkb:P2", score="intact-miscore:0.4"),
        mitab("uniprotkb:P2", "uniprotkb:P3", "MI:0208(genetic interaction)", "intact-miscore:0.9"),
        mitab("uniprotkb:P3", "uniprotkb:P4", score="intact-miscore:0.5", taxon=9913),
    ]
    table = [MITAB_HEADER, *(row.split("\t") for row in rows)]
    return "; ".join("\t".join(row[i] for i in order) for row in table)


@pytest.mark.parametrize(
    "order",
    [range(15), range(14, -1, -1), [*range(1, 15), 0], [2, 1, 0, *range(3, 15)], [7, *range(15)]],
)
def test_mitab_columns_are_found_wherever_they_were_moved(read, order):
    assert read(mitab_columns(order), organism="human").links().rows() == [
        ("P2", "P3", 0.9, "genetic"),
        ("P1", "P2", 0.4, "physical"),
    ]


def test_mitab_without_a_needed_column_names_it(read):
    with pytest.raises(InputError, match=r"none is headed 'Interaction type\(s\)'"):
        read(mitab_columns([*range(11), 12, 13, 14]))


def test_a_mitab_row_broken_over_two_lines_is_refused(read):
    broken = mitab("x:2", "x:3").replace("open quote", "open\nquote")
    with pytest.raises(InputError, match=r"line 2: .*two lines"):
        read(f"{mitab('x:1', 'x:2')}; {broken}")
