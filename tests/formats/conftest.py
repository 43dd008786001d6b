import pytest

from wsd_blstm import read_instances


@pytest.fixture(scope="module")
def read_content(tmp_path_factory):
    """A function that writes text or bytes to a file, and returns the file's instances."""
    directory = tmp_path_factory.mktemp("files")

    def write_and_read(content, name="file", **options):
        (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_instances(directory / name, **options)

    return write_and_read
