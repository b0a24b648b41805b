"""Edits and patches, on texts that are awkward to diff."""

import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st
from support.repo import Repo

from migrate.text.edits import Change, Edit, edits_between
from migrate.text.patch import unified_diff
from migrate.text.source import Source

pieces = st.sampled_from(["a\n", "b\n", "\n", "\r\n", "-- x\n", "+", " ", "\f", "é"])
texts = st.lists(pieces, max_size=40).map("".join)
seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)


@seeded
@given(texts, texts)
def test_edits_between_two_texts_turn_one_into_the_other(old, new):
    assert Change(Source("a", old), edits_between(old, new)).after.text == new


@seeded
@given(st.sampled_from(["", "\ufeff"]), texts, st.data())
def test_git_applies_the_patch_of_any_edits(bom, old, data):
    offsets = sorted(data.draw(st.lists(st.integers(0, len(old)), min_size=2, max_size=8)))
    spans = zip(offsets[::2], offsets[1::2], strict=False)
    edits = [Edit(start, end, "new" + data.draw(texts)) for start, end in spans]
    change = Change(Source("file", bom + old), edits)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).write(file=bom + old).apply(unified_diff(change))
        assert repo.path("file").read_bytes() == change.after.encode()


def test_an_edit_that_changes_nothing_makes_no_hunk(repo):
    old = "".join(f"line {number}\n" for number in range(20))
    change = Change(Source("file", old), [Edit(0, 4, "line"), Edit(len(old), len(old), "end\n")])
    repo.write(file=old).apply(unified_diff(change))
    assert repo.read("file") == old + "end\n"
