import difflib

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension

pytest.register_assert_rewrite("support.oracle", "support.repo")

from support.repo import HOSTS, RESOURCES, Repo, copy_example  # noqa: E402


class PlainFile(SingleFileSnapshotExtension):
    """One file a snapshot, compared as bytes so that CRLF counts."""

    file_extension = "txt"

    def diff_lines(self, serialized_data, snapshot_data):
        old, new = (
            data.decode().replace("\r", "\\r").split("\n")
            for data in (snapshot_data, serialized_data)
        )
        return difflib.unified_diff(old, new, "snapshot", "received", lineterm="")


@pytest.fixture(autouse=True)
def usual_width(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture
def plain_snapshot(snapshot):
    return snapshot.use_extension(PlainFile)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").write(hosts=HOSTS, resources=RESOURCES)


@pytest.fixture
def example(tmp_path):
    return copy_example(tmp_path / "example")
