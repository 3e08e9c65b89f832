from datetime import date, datetime, time

import pytest

from netpyramid import InputError, Network
from netpyramid.io import read_expression, read_snapshots, read_timed


@pytest.fixture
def file(tmp_path):
    def write(text, name="input.tsv"):
        (tmp_path / name).write_text(text.replace("|", "\t").replace("; ", "\n") + "\n")
        return tmp_path / name

    return write


def timed(times):
    return "source|target|when; " + "; ".join(f"a|b{i}|{when}" for i, when in enumerate(times))


def links(snapshots):
    return {time: network.links().rows() for time, network in snapshots.items()}


@pytest.mark.parametrize(
    ("times", "window", "expected"),
    [
        (["3", "1", "10", "1.0"], None, {1: 2, 3: 1, 10: 1}),
        (["1", "2", "3", "9"], 2, {1: 2, 3: 1, 9: 1}),
        (["0.1", "0.2", "0.3"], "0.1", {0.1: 1, 0.2: 1, 0.3: 1}),
        (["0,5", "1,25"], None, {0.5: 1, 1.25: 1}),
        (["100", "3699", "3700"], "1h", {100: 2, 3700: 1}),
        (["2024-01-31 23:00", "2024-02-01"], "1d", {date(2024, 1, 31): 1, date(2024, 2, 1): 1}),
        (["20240131", "20240201"], "2 days", {date(2024, 1, 31): 2}),
        (["31/01/2024", "01/02/2024"], "1mo", {date(2024, 1, 1): 1, date(2024, 2, 1): 1}),
        (["1/31/24", "2/1/24"], "year", {date(2024, 1, 1): 2}),
        (["31.01.2024", "1.2.2024"], "1w", {date(2024, 1, 31): 2}),
        (["4 Jan 2024", "05-January-2024"], "1w", {date(2024, 1, 4): 2}),
        (["Jan 4, 2024 1:05 PM"], None, {datetime(2024, 1, 4, 13, 5): 1}),
        (["2024-01", "2024-04"], "3mo", {date(2024, 1, 1): 1, date(2024, 4, 1): 1}),
        (["2024-01-04T10:30:00-01:30", "2024-01-04T12:00Z"], None, {datetime(2024, 1, 4, 12): 2}),
        (["8:31", "08:59:59", "12:10"], "1h", {time(8): 2, time(12): 1}),
    ],
)
def test_times_fall_into_windows(file, times, window, expected):
    snapshots = read_timed(file(timed(times)), "when", window)
    assert [(key, one.n_links) for key, one in snapshots.items()] == list(expected.items())


@pytest.mark.parametrize(
    ("times", "window", "message"),
    [
        (["1", "2", "soon"], 1, "line 4: 'soon' is not a number"),
        (["1", "inf", "2"], 1, "line 3: Cannot read 'inf'"),
        (["1", "", "2"], 1, "line 3: This row has no time"),
        (["2024-01-01", "2024-02-30", "2024-03-01"], "1d", "line 3: Cannot read '2024-02-30'"),
        (["2024-01-01 10:00", "2024-01-01 10:75"], "1d", "line 3: Cannot read"),
        (["01/01/2024", "01/02/2024"], "1d", "line 3: In '01/02/2024' either the day or the month"),
        (["2024-01-01"], 7, "needs a unit, such as 7d"),
        (["1"], "0", "Cannot read --window"),
        (["1"], "5m", "Cannot read --window"),
        (list(map(str, range(2001))), None, "2,001 snapshots"),
    ],
)
def test_a_bad_time_names_its_line(file, times, window, message):
    with pytest.raises(InputError, match=message):
        read_timed(file(timed(times)), "when", window)


def test_a_format_settles_an_ambiguous_date(file):
    snapshots = read_timed(file(timed(["01/02/2024"])), 3, time_format="%m/%d/%Y")
    assert list(snapshots) == [date(2024, 1, 2)]


@pytest.mark.parametrize(
    ("text", "column", "weights"),
    [
        ("a|b|1; b|c|2", 3, (1, 1)),
        ("1|a|b|x|y; 2|b|c|y|y", 1, (1, 1)),
        ("a|b|0.5|1; b|c|0.25|2", 4, (0.5, 0.25)),
        ("day|from|to|score; 1|a|b|0.5; 2|b|c|0.25; 2|c|b|0.125", "Day", (0.5, 0.25)),
    ],
)
def test_the_time_is_never_taken_for_an_end_or_a_weight(file, text, column, weights):
    expected = {1: [("a", "b", weights[0])], 2: [("b", "c", weights[1])]}
    assert links(read_timed(file(text), column)) == expected


def test_a_window_whose_rows_are_all_filtered_is_an_empty_snapshot(file):
    path = file("source|target|weight|t; a|b|9|1; b|c|1|2")
    assert links(read_timed(path, "t", min_weight=5)) == {1: [("a", "b", 9)], 2: []}
    with pytest.raises(InputError, match="--organism cannot be used"):
        read_timed(path, "t", organism="yeast")


def test_files_without_rows_are_empty_snapshots(file):
    paths = [file(text, str(i)) for i, text in enumerate(["a|b", "", "source|target", "# none"])]
    assert [one.n_nodes for one in read_snapshots(paths)] == [2, 0, 0, 0]
    with pytest.raises(InputError, match="line 2"):
        read_snapshots([file("a|b|1; b|c|-1")])


CHAIN = Network.from_links("abcd", "bcde")


@pytest.mark.parametrize(
    ("header", "times"),
    [
        ("gene|early|middle|late", [0, 1, 2]),
        ("gene|0|5|20", [0, 5, 20]),
        ("yeast locus|0|5e0|20", [0, 5, 20]),
        ("y|3|1|2", [0, 1, 2]),
        ("|0 h|0.5 h|2 h", [0, 0.5, 2]),
    ],
)
def test_a_link_is_there_while_both_ends_are_active(file, header, times):
    rows = "a|9|9|0; b|0.1|0.1|0.1; c|NA|5|1; c|NA|3|9; d|0|0|0; z|1|2|3"
    found = links(read_expression(file(f"{header}; {rows}"), CHAIN))
    ab, bc = ("a", "b", 1), ("b", "c", 1)
    assert found == dict(zip(times, [[ab], [ab], [bc]], strict=True))


def test_pcl_files_and_a_higher_bar(file):
    text = "YORF|NAME|GWEIGHT|T1|T2|T3; EWEIGHT|||1|1|1; Y1|a|1|0|2|3; Y2|b|1|0|2|3"
    assert [one.n_links for one in read_expression(file(text), CHAIN).values()] == [0, 1, 1]
    assert [one.n_links for one in read_expression(file(text), CHAIN, 1).values()] == [0, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene|t1|t2; x|1|2; y|2|1", "None of its genes"),
        ("gene|t1|t2; a|1|2; b|2|1; c|high|1", "line 4: 'high' is not a number"),
        ("gene|0|0|5; a|1|2|3; b|2|1|3", "same time"),
        ("gene|value; a|1", "a number for each time"),
    ],
)
def test_bad_expression_tables(file, text, message):
    with pytest.raises(InputError, match=message):
        read_expression(file(text), CHAIN)
