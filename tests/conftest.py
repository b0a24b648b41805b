import os
import sys

import pytest

pytest.register_assert_rewrite("support.oracle", "support.repo")

from support.repo import HOSTS, RESOURCES, Repo, copy_example  # noqa: E402


@pytest.fixture(autouse=True)
def usual_environment(monkeypatch):
    """The usual width, and a `python` for builders that has pycapnp."""
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").write(hosts=HOSTS, resources=RESOURCES)


@pytest.fixture
def example(tmp_path):
    return copy_example(tmp_path / "example")
