from dataclasses import fields

from netpyramid.cli.reading import Reading
from netpyramid.io.networks.options import Options


def test_the_command_line_has_every_option_with_the_library_s_default():
    assert Reading().options() == {field.name: field.default for field in fields(Options)}


def test_summary_accounts_for_every_row_once(tmp_path, capsys, caplog):
    path = tmp_path / "net.txt"
    path.write_text("A B 0.9\nB A 0.8\nB C 0.1\nA A 1\n")
    Reading(min_weight=0.5).read([path])
    assert capsys.readouterr().err.splitlines() == [
        "Read 3 nodes and 1 link from net.txt (edge list).",
        "Of 4 rows: 1 kept, 1 merged as repeats (max), 1 dropped (below the minimum weight), "
        "1 dropped (self-link).",
        "No link reaches 1 node.",
        "net.txt: Took column 3 as the weight (0.8 to 1); --unweighted ignores it.",
    ]
    assert not caplog.records


def test_bad_input_is_a_plain_message_with_status_2(cli, tmp_path):
    path = tmp_path / "net.txt"
    path.write_text("x,A,B,1\nx,B,C,-1\n")
    columns = "--source", 2, "--target", 3, "--weight", 4
    status, _, error = cli("build", path, "-o", tmp_path / "out", *columns)
    assert status == 2
    assert error.startswith("Error: net.txt, line 2: The weight -1 is negative")
