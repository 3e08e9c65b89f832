import pytest
from hypothesis import settings

from benchmarks.inputs import DATA
from netpyramid.cli.main import run

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of public data. Tests that ask for it skip without it."""
    if not DATA.is_dir():
        pytest.skip("no data folder: set NETPYRAMID_DATA")
    return DATA


@pytest.fixture
def cli(capsys):
    """Run a command line in this process. Returns status, standard output and standard error."""

    def run_command(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run_command
