import pytest

from netpyramid import read_network


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Save text or bytes in a file. In text, `; ` separates rows."""
    folder = tmp_path_factory.mktemp("networks")

    def save(content, name="net.txt"):
        data = content if isinstance(content, bytes) else content.replace("; ", "\n").encode()
        (folder / name).write_bytes(data)
        return folder / name

    return save


@pytest.fixture(scope="session")
def read(write):
    return lambda content, name="net.txt", **options: read_network(write(content, name), **options)
