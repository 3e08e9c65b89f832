"""A paragraph on a history for a paper's methods section."""

from netpyramid._wording import counted, joined
from netpyramid.dynamics.history import History
from netpyramid.io.methods_paragraph import cited, paragraph, settings

_METHODS = {
    "strata": "the Strata method",
    "dhac": "dynamic hierarchical agglomerative clustering, DHAC (after Park & Bader 2012)",
}


def methods_text(history: History, *, markdown: bool = False) -> str:
    """Inputs and checksums, method, bandwidth and seed. `markdown` escapes users' words."""
    record, reading = history.provenance, history.pyramids[0].network.provenance.get("filters", {})
    bandwidth, naming = record["parameters"]["bandwidth"], record.get("enrichment")
    sentences = [
        f"The series had {counted(len(history.times), 'snapshot')} of "
        f"{counted(len(history.nodes), 'node')}.",
        history.inputs and f"It came from {joined(map(cited, history.inputs))}.",
        reading and f"It was read with the settings {joined(settings(reading))}.",
        "active_z" in reading
        and "A link was present while both its genes were at or above their own mean expression "
        "plus active_z standard deviations.",
        f"Modules were found with netpyramid {record['version']}, using "
        f"{_METHODS[record['method']]} with random seed {record['seed']},",
        "in each snapshot on its own."
        if bandwidth == 0
        else "in snapshots coupled by an exponential kernel. Its bandwidth was "
        + (f"{bandwidth:g}." if bandwidth else "chosen by predicting left-out snapshots.")
        + " Changes were then timed by their likelihood in the uncoupled snapshots.",
        "Expectation-maximisation with belief propagation matched the modules into "
        f"{counted(history.n_tracks, 'track')}.",
        naming
        and "Each track's usual members were tested for over-represented terms from "
        f"{joined(map(cited, naming['inputs'])) or 'the annotations given'} (one-sided "
        f"hypergeometric tests, {naming['background']} background, Benjamini–Hochberg "
        f"q ≤ {naming['fdr']:g} within sets of disjoint tracks).",
    ]
    return paragraph(map(str, filter(None, sentences)), markdown=markdown)
