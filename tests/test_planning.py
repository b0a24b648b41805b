"""What planning a whole migration guards against."""

from migrate.child import Child
from migrate.text.edits import Edit


def test_a_wrong_edit_of_the_allow_list_is_never_written(repo, monkeypatch):
    script = '_UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}\n'
    drops_another_key = Edit(script.index('"comment"'), script.index("}"), '"other"')
    monkeypatch.setattr(Child, "result", lambda *_: [drops_another_key])
    assert repo.write(build=script).look("", 2).says("proof-failed")
