import bz2
import csv
import gzip
import io
import lzma
import zipfile
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import InputError
from netpyramid.io import source
from netpyramid.io.delimited import read_table

TEXT = b"gene\tscore\nTP53\t1\n\nMDM2\t2\n"
ROWS = [(2, "TP53", "1"), (4, "MDM2", "2")]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.txt"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda text: zipped({"README": b"x", "__MACOSX/._a": b"x", "a.tsv": text}),
        lambda text: zipped({"a.tsv.gz": gzip.compress(text)}),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r"),
        lambda text: text.decode().replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_packing_and_line_ends_change_nothing(path, pack):
    path.write_bytes(pack(TEXT))
    table = read_table(path)
    assert (table.columns, table.read().rows()) == (("gene", "score"), ROWS)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT))))
    assert read_table("-").read().rows() == ROWS


def test_one_of_several_zip_members_must_be_named(tmp_path):
    archive = tmp_path / "all.zip"
    archive.write_bytes(zipped({"human.txt": TEXT, "mouse.txt": b"x y"}))
    with pytest.raises(InputError, match=r"human\.txt, mouse\.txt.*all\.zip/human\.txt"):
        read_table(archive)
    for member in ("human.txt", "Human"):
        table = read_table(archive / member)
        assert (table.name, table.read().rows()) == ("human.txt", ROWS)
    for unclear in ("txt", "rat"):
        with pytest.raises(InputError, match="Name one file"):
            read_table(archive / unclear)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        (gzip.compress(TEXT)[:-9], "cannot be unpacked"),
        (zipped({"a": TEXT})[:-30], "cannot be unpacked"),
        (zipped({"[Content_Types].xml": b"x"}), "workbook cannot be read"),
        (b"a," * 100_001 + b"a", "over the limit of 100,000"),
    ],
    ids=range(7),
)
def test_unusable_files(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"table.txt: .*{message}"):
        read_table(path).read()


def test_limits_on_expansion_and_line_length(path, monkeypatch):
    monkeypatch.setattr(source, "ALWAYS_ALLOWED", 1000)
    path.write_bytes(gzip.compress(b"a b\n" * 100_000))
    with pytest.raises(InputError, match="over 200 times its size"):
        read_table(path).read()
    monkeypatch.setattr(source, "BLOCK", 10)
    monkeypatch.setattr(source, "MAX_LINE", 100)
    path.write_text("a b\nc " + "d" * 200)
    with pytest.raises(InputError, match="line is over the limit"):
        read_table(path).read()


cells = st.text('ab1 ,;\t"\né|', max_size=4).map(lambda text: f"x{text}y")


@given(
    st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=12),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([7, 60, 2**22]),
)
def test_cells_and_lines_survive_any_block_size(path, rows, separator, quoting, block):
    text, expected = io.StringIO(), []
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    for row in rows:
        expected.append((text.getvalue().count("\n") + 1, *row))
        writer.writerow(row)
    path.write_text(text.getvalue(), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "BLOCK", block)
        table = read_table(path, header=False, separator=separator)
        assert table.read().rows() == expected
        assert [(line, *row) for line, row in table.records()] == expected


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("source,target\nA,B", ("source", "target")),
        ("Table 1\nmade by,us\n\nProtein A,Protein B,x\nA,B,1", ("Protein A", "Protein B", "x")),
        ("# Nodes: 2\n# FromNodeId\tToNodeId\n1\t2", ("FromNodeId", "ToNodeId")),
        ("Details,,Values\nsource,target,weight\nA,B,1", ("source", "target", "weight")),
        ("Title\n#node1\tnode2\tscore\nA\tB\t1", ("node1", "node2", "score")),
        ("left right\n1 2\n2 3", ("left", "right")),
        ("Left Right\n" + "YAL001C YBR123C\n" * 20, ("Left", "Right")),
        ('"from" "to"\n"1" "A" "B"', ("Unnamed 1", "from", "to")),
        ("gene,0,5,10\nA,1,2,3", ("gene", "0", "5", "10")),
        ("0,1\nA,B", ("0", "1")),
        ("A B\nC D", None),
        ("SET1 END3\nRAD9 CDC5", None),
        ("gene1 gene2\ngene3 gene4", None),
        ("heat shock protein\tribosomal protein\nmotor protein\tcoat protein", None),
        ("A B NA\nC D 1\nE F 2", None),
        ("A B oops\nC D 1\nE F 2", None),
        ("# my yeast network\nA B 1", None),
    ],
)
def test_header_is_told_from_data(path, text, header):
    path.write_text(text)
    table = read_table(path)
    assert (table.columns if table.has_header else None) == header


def test_comments_and_repeated_headers_are_counted(path):
    path.write_text("from,to\nA,B\n# later\nfrom,to\n#N/A,C\n")
    skipped = Counter()
    (rows,) = read_table(path).batches({"a": 0, "b": 1}, skipped=skipped)
    assert rows.rows() == [(2, "A", "B"), (5, "#N/A", "C")]
    assert skipped == {"comment": 1, "repeated header": 1}


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["0,5", "1,234"], [0.5, 1.234]),
        (["1.234", "2"], [1.234, 2]),
        (["−1", "50%", "1 200", "NA"], [-1, 0.5, 1200, None]),
        (["1,234", "5"], "line 2: The mark in '1,234'"),
        (["532", "1.063"], "line 3: The mark in '1.063'"),
        (["0.5", "0,5"], "line 3: The mark in '0,5'"),
        (["1", "about 2"], "line 3: 'about 2' is not a number"),
    ],
)
def test_numbers(path, column, expected):
    path.write_text("gene;score\n" + "".join(f"A;{cell}\n" for cell in column), encoding="utf-8")
    table = read_table(path)
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            table.numbers(table.read(), "score")
    else:
        assert table.numbers(table.read(), "score").to_list() == expected


def test_workbook_keeps_text_digits_and_row_numbers(tmp_path):
    rows = [[], ["Table S1"], ["gene", "score"], ["007", 1e-12], ["NA", 0.123456789012], [7, 2]]
    book = workbook(tmp_path / "a.xlsx", Legend=[["About this file"]], Data=rows)
    table = read_table(book)
    assert table.read().rows() == [(4, "007", "1e-12"), (5, "NA", "0.123456789012"), (6, "7", "2")]
    assert "--sheet can name Legend" in table.notes[0]
    assert read_table(book, sheet="Legend").sample == [["About this file"]]
    with pytest.raises(InputError, match="The sheets are Legend, Data"):
        read_table(book, sheet="Other")


def test_workbook_with_a_far_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="limit of 100,000,000 cells"):
        read_table(tmp_path / "a.xlsx")
