"""Each folder of snapshots/gallery has a repository in before/ and its migration in after/."""

import shutil

import pytest
from support.repo import PROJECT, Repo
from support.snapshots import PlainFile

GALLERY = PROJECT / "snapshots/gallery"
LAYOUTS = sorted(folder.parent.name for folder in GALLERY.glob("*/before"))


def after_folder(layout):
    class After(PlainFile):
        file_extension = ""

        @classmethod
        def dirname(cls, *, test_location):
            return str(GALLERY / layout / "after")

        @classmethod
        def get_snapshot_name(cls, *, test_location, index=0):
            return index

    return After


@pytest.mark.filterwarnings("ignore:(?s).*Can not relate snapshot")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_gallery(layout, snapshot, tmp_path):
    repo = Repo(shutil.copytree(GALLERY / layout / "before", tmp_path / "repo"))
    before = repo.files()
    options = before.get("options.txt", b"").decode()
    summary = repo.run(options).out
    changed = {name: data for name, data in repo.files().items() if data != before.get(name)}
    baseline = changed.pop(".resourcemap-baseline.json")
    if b'"kind"' in baseline:
        changed["baseline.json"] = baseline
    after = snapshot.use_extension(after_folder(layout))
    for name, data in (changed | {"summary.txt": summary.encode()}).items():
        assert data == after(name=name)
    assert {path.name for path in (GALLERY / layout / "after").iterdir()} == {
        *changed,
        "summary.txt",
    }
    repo.look("--check")
