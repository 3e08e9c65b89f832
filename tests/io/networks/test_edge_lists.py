import hashlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import InputError, Network, load, read_network, save
from netpyramid.io import source
from netpyramid.pyramid import Pyramid

CLEAN = Network.from_links("ABC", "BCD", [0.9, 0.4, 2])


def notes(network):
    return " ".join(network.provenance["notes"])


@pytest.mark.parametrize(
    "text",
    [
        "A B 0.9; B C 0.4; C D 2",
        "  A   B\t0.9 ; ; B C 0.4; C\tD\t2; ; ",
        "A B 0,9; B C 0,4; C D 2,0",
        "\ufeffSource;Target;Weight\rA;B;0,9\r;;\rB;C;0,4\rC;D;2",
        "Table S2. Links,,; ,,; gene1,gene2,score; A, B, 0.9; B, C, 0.4; C, D, 2",
        '"","from","to","weight"; "1","A","B",0.9; "2","B","C",0.4; "3","C","D",2',
        "0,1,2; A,B,0.9; B,C,0.4; C,D,2",
        "id,year,Confidence,Protein B,Protein A; 1,2001,.9,B,A; 2,2002,.4,C,B; 3,2003,2,D,C",
        "Source,Target,Type,Weight; A,B,Undirected,.9; B,C,Undirected,.4; C,D,Undirected,2",
        "Gene,Partner,rep1,rep2,weight; A,B,1,2,.9; B,C,1,2,.4; C,D,3,4,2",
        "name,interaction,weight; A (pp) B,pp,.9; B (pp) C,pp,.4; C (pp) D,pp,2",
        "A B {'weight': 0.9}; B C {'weight': 0.4, 'c': 1}; C D {'weight': 2}",
        "% by hand; A|B|0.9; # later; B|C|0.4; C|D|2",
    ],
)
def test_variants_give_the_clean_network(read, text):
    assert read(text) == CLEAN


names = st.one_of(st.integers(0, 12).map(str), st.sampled_from(["007", "+7", "NA", "β", "9" * 10]))


@given(
    st.lists(st.tuples(names, names, st.sampled_from([0, 0.25, 1.5, 3])), min_size=1, max_size=30),
    st.sampled_from(" \t,;"),
    st.sampled_from([9, 2**22]),
    st.booleans(),
    st.sampled_from(["max", "sum"]),
)
def test_any_rows_read_back_and_are_accounted_for(read, rows, separator, block, directed, repeats):
    lines = (separator.join(map(str, row)) for row in [("from", "to", "weight"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "BLOCK", block)
        network = read("\n".join(lines), directed=directed, repeats=repeats)
    columns = zip(*rows, strict=True)
    assert network == Network.from_links(*columns, directed=directed, repeats=repeats)
    account = network.provenance["rows"]
    assert (account["read"], account["kept"]) == (len(rows), network.n_links)
    assert sum(account["dropped"].values()) == sum(a == b or not w for a, b, w in rows)


@given(st.lists(st.sampled_from([*'AB01-., ;\t\n\n"#', "source", "weight", "nan"]), max_size=30))
def test_any_text_gives_a_network_or_a_message(read, pieces):
    try:
        outcome = read("".join(pieces).encode()).provenance["inputs"][0]["name"]
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith("net.txt")


def test_names_stay_as_spelled(read, tmp_path):
    network = read("nan iav; NA nan; None null; 007 7; 1e5 TRUE")
    save(Pyramid.from_labels(network, []), tmp_path / "p.zip")
    spelled = {"nan", "iav", "NA", "None", "null", "007", "7", "1e5", "TRUE"}
    assert set(load(tmp_path / "p.zip").network.nodes) == spelled
    network = read("HLA-A\tD-glucose 6-phosphate; NAD(+)\t10")
    assert network.nodes == ("10", "D-glucose 6-phosphate", "HLA-A", "NAD(+)")
    assert read("#a #b; #b c; # a comment").nodes == ("#a", "#b", "c")
    network = read("name,interaction; NAD (ox) (binds) A (x),binds")
    assert network.nodes == ("A (x)", "NAD (ox)")


def test_spreadsheet_damage_is_reported_and_left(read, caplog):
    network = read("2-Sep SEPTIN7; 1-Mar TP53; 2.31E+13 TP53")
    assert network.nodes == ("1-Mar", "2-Sep", "2.31E+13", "SEPTIN7", "TP53")
    assert re.search(r"spreadsheet .*: 1-Mar, 2-Sep, 2\.31E\+13\.", caplog.text)


@pytest.mark.parametrize(("repeats", "weights"), [("max", [0.9, 0.8]), ("min", [0.9, 0.4])])
def test_repeats_are_merged_and_recorded(write, repeats, weights):
    path = write("A B 0.9; B A 0.9; B C 0.4; C B 0.8; C D 0.5")
    network = read_network(path, repeats=repeats)
    assert network.links()["weight"].to_list() == [*weights, 0.5]
    record = network.provenance
    assert record["rows"] == {"read": 5, "kept": 3, "merged": 2, "dropped": {}}
    assert record["filters"] == {"repeats": repeats}
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    assert record["inputs"] == [{"name": "net.txt", "sha256": digest, "format": "edge list"}]
    assert "Took column 3 as the weight" in notes(network)


def test_zero_weights_and_self_links_keep_their_nodes(read):
    network = read("A B 1; B C 0; D D 1")
    assert (network.n_nodes, network.n_links) == (4, 1)
    assert network.provenance["rows"]["dropped"] == {"self-link": 1, "weight of 0": 1}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("A B 1217567877; B C 1217573801", "looks like times"),
        ("A B 2001; B C 2015", "looks like years"),
        ("A B 7925276; B C 16429127", "looks like identifiers"),
        ("; ".join(f"n{i} n{i + 1} {i}" for i in range(25)), "looks like row numbers"),
        ("; ".join(f"n{i % 9} n{i % 9 + 1} {i // 3}" for i in range(120)), "pairs recur"),
        ("A B pp; B C pd", "2 types of link"),
        ("source,target,time; A,B,1; B,C,2", "column of numbers: time"),
        ("source,target,p-value; A,B,0.1; B,C,0.2", "column of numbers: p-value"),
        ("bait,prey,HEK score,Jurkat score; A,B,1,2; B,C,2,1", "HEK score, Jurkat score"),
    ],
    ids=range(9),
)
def test_other_third_columns_are_no_weights(read, text, note):
    network = read(text)
    assert not network.weighted
    assert note in notes(network)


def test_columns_can_be_chosen(read):
    assert read("A B 2001; B C 2015", weight=3).weighted
    assert not read("A B 1; B C 2", unweighted=True).weighted
    assert read("9 A x B .9; 9 B x C .4; 8 C x D 2", source=2, target=4, weight=5) == CLEAN
    assert read("from to; to x", header=False).n_links == 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("A B 1; B C -0.8", {}, "line 2: .*--negative drop.*--negative absolute"),
        ("A B 1; ; B C NaN", {}, "line 3: The weight in column 3 is nan"),
        ("A B inf; B C 1", {}, "line 1: The weight in column 3 is inf"),
        ("A,B,1; B,C,; C,D,1", {}, "line 2: The weight in column 3 is missing.*--missing drop"),
        ("A B 1; B C x; C D 1", {}, "line 2: 'x' is not a number"),
        ("A B; C; D E", {}, "line 2: A link needs two names"),
        ("A B; heat shock C; D E", {}, "line 2: This row has more than the 2 cells"),
        ("from,to,weight; A,B,0,9", {}, "line 2: This row has more than the 3 cells"),
        ('A,B; C,"D; E,F', {}, "line 2: .*Close its quotation mark"),
        ('from,to,note; A,B,"5 cm; B,C,x', {}, "line 2: A cell takes in the next rows"),
        ("A,B,C,gene; 0,1,2,A; 1,0,3,B; 2,3,0,C", {}, "row labels to the first column"),
        (b"A B\nB caf\xe9", {}, "line 2: .*Save the file as UTF-8"),
        ("source,target,weight", {}, "a header but no rows"),
        ("# nothing", {}, "only comments"),
        ("A; B", {}, "rows here have one"),
        ("<!DOCTYPE html><html>", {}, "web page"),
        ("20 1 2; 20 2 3; 40 3 1", {}, r"1 \(20\), 2 \(1\), 3 \(2\).*--source and --target"),
        ("A B 0.1 0.2; B C 0.3 0.4", {}, "Cannot tell which columns"),
        ("from to; A B", {"weight": "w"}, r"no column 'w'.*1 from \(A\), 2 to \(B\)"),
        ("A B 0.2; B C 0.9", {"min_weight": 700}, "weights run from 0.2 to 0.9"),
        ("A B 150; B C 900", {"min_weight": 0.7}, "would keep every link.*150 to 900"),
        ("A B; B C", {"min_weight": 1}, "--min-weight needs weights"),
        ("A B; B C", {"organism": "human"}, "--organism needs"),
        ("A B; B C", {"interaction": "physical"}, "--interaction needs types"),
        ("A B 1e308; A B 1e308", {"repeats": "sum"}, "too large to add"),
    ],
)
def test_bad_input_names_file_line_and_remedy(read, text, options, message):
    with pytest.raises(InputError, match=f"^net.txt.*{message}"):
        read(text, **options)


@pytest.mark.parametrize(
    ("options", "weights", "dropped"),
    [
        ({"negative": "drop"}, [0.5, 0.2], {"negative weight": 1}),
        ({"negative": "absolute"}, [0.5, 0.8, 0.2], {}),
        ({"min_weight": 0.5}, [0.5], {"below the minimum weight": 2}),
        ({"min_weight": 0.5, "negative": "absolute"}, [0.5, 0.8], {"below the minimum weight": 1}),
        ({"min_weight": 0.5, "unweighted": True}, [1], {"below the minimum weight": 2}),
    ],
)
def test_weight_filters(read, options, weights, dropped):
    network = read("A B 0.5; B C -0.8; C D 0.2; D E NA", missing="drop", **options)
    assert network.links()["weight"].to_list() == weights
    assert network.provenance["rows"]["dropped"] == dropped | {"no weight": 1}
    assert network.n_nodes == 5


def test_largest_component(read):
    network = read("A B; X Y; Y Z; Z Y", largest_component=True)
    assert network.nodes == ("X", "Y", "Z")
    outside = {"outside the largest component": 1}
    assert network.provenance["rows"] == {"read": 4, "kept": 2, "merged": 1, "dropped": outside}


def test_genetic_rows_are_a_layer_and_non_interactions_no_links(read):
    text = "a,b,kind,negative; X,Y,physical,no; Y,Z,genetic,no; X,Z,physical,TRUE"
    assert read(text).links().rows() == [("Y", "Z", 1, "genetic"), ("X", "Y", 1, "physical")]


def test_direction(read):
    text = "Source,Target,Type; B,A,Directed; B,C,Undirected"
    assert "see --directed" in notes(read(text))
    assert read(text, directed=True) == Network.from_links("BBC", "ACB", directed=True)


def test_files_are_layers(write):
    first, second = write("A B 1; B C 5", "x.txt"), write("C pp D; C pd A", "y.sif")
    network = read_network([first, second], min_weight=2)
    assert list(network.layers) == ["x.txt", "y.sif: pd", "y.sif: pp"]
    assert (network.n_nodes, network.n_links) == (4, 3)
    assert "y.sif: --min-weight does not apply" in notes(network)
    assert list(read_network([first, first]).layers) == ["x.txt (1)", "x.txt (2)"]
    assert list(read_network({"mine": first}).layers) == ["mine"]


def test_names_table(read, write):
    info = write("#string_protein_id\tpreferred_name\tsize; 1\tA\t9; 2\tB\t9; 3\tB\t9", "info.txt")
    network = read("1 2; 1 3; 2 3; 3 4", names=info)
    assert network == Network.from_links("AB", "B4")
    assert re.search("renamed 3 of 4 nodes.*merged: B", notes(network))
    assert network.provenance["filters"]["names"] == "info.txt"
    with pytest.raises(InputError, match="none of its nodes"):
        read("X Y", names=info)
    with pytest.raises(InputError, match="several names"):
        read("1 2", names=write("1 A; 1 B; 1 C", "aliases.txt"))
