"""The meaning proof is given wrong edits, and must refuse each one."""

import pytest

from migrate.rewrite.file_draft import FileDraft
from migrate.text.edits import Change, edits_between

HOSTS = """\
profiles:
  big: &big
    resources:
      slots: 64
hosts:
  - name: node01  # first
    rack: "007"
    resources: &common
      slots: 8
  - name: node02
    resources: *common
  - name: node03
    <<: *big
"""
RESOURCES = """\
resources:
  - name: seats
    resourcemap:
      - {value: 5, location: [all]}
  - name: gpus
    type: Numeric
    resourcemap:
      - {value: 4, location: [node01]}  # A100
      - {value: 2, location: [node03]}
"""
RIGHT = {
    "hosts": HOSTS.replace("&common\n      slots: 8\n", "\n      slots: 8\n      gpus: 4  # A100\n")
    .replace("*common", "{slots: 8}")
    .replace("*big\n", "*big\n    resources: {slots: 64, gpus: 2}\n"),
    "resources": RESOURCES[: RESOURCES.rindex("    resourcemap")],
}
WRONG = {
    "a leak through an anchor": (
        "hosts",
        [("resources: \n", "resources: &common\n"), ("{slots: 8}", "*common")],
        "node02 would not gain exactly",
    ),
    "a hidden inherited value": ("hosts", [("slots: 64, ", "")], "node03 would lose a value"),
    "wrong nesting": ("hosts", [("      gpus: 4", "    gpus: 4")], "node01 would change"),
    "a wrong value": ("hosts", [("gpus: 2", "gpus: 3")], "node03 would not gain exactly"),
    "a number turned to text": (
        "hosts",
        [("gpus: 2", 'gpus: "2"')],
        "node03 would not gain exactly",
    ),
    "a missing value": ("hosts", [(", gpus: 2", "")], "node03 would not gain exactly"),
    "lost quotes": ("hosts", [('"007"', "007")], "node01 would change"),
    "a changed profile": (
        "hosts",
        [("      slots: 64", "      slots: 65")],
        "data outside the hosts",
    ),
    "a lost host": (
        "hosts",
        [("  - name: node02\n    resources: {slots: 8}\n", "")],
        "list of hosts",
    ),
    "broken YAML": ("hosts", [("gpus: 2}", "gpus: 2")], "the new text has a fault"),
    "a lost comment": ("hosts", [("  # first", "")], '"# first" would be lost'),
    "a comment lost on its way": ("hosts", [("  # A100", "")], '"# A100" would be lost'),
    "a doubled comment": ("hosts", [("node02", "node02  # first")], '"# first" would be doubled'),
    "a changed leftover": ("resources", [("value: 5", "value: 6")], "seats would change"),
    "a lost field": ("resources", [("    type: Numeric\n", "")], "gpus would change"),
    "a map that stays": (
        "resources",
        [("Numeric\n", "Numeric\n    resourcemap: []\n")],
        "gpus would change",
    ),
}


@pytest.fixture
def rewrite_as(repo, monkeypatch):
    def arrange(texts):
        def change(draft, _):
            source = draft.document
            return Change(source, edits_between(source.text, texts[draft.records[0].path[0]]))

        monkeypatch.setattr(FileDraft, "change", change)
        # This later step would put back a comment that a test has left out.
        monkeypatch.setattr("migrate.pipeline.cluster_plan.with_line_comments", lambda *_: None)
        return repo.write(hosts=HOSTS, resources=RESOURCES)

    return arrange


def test_right_edits_pass_however_they_were_made(rewrite_as):
    repo = rewrite_as(RIGHT)
    repo.run()
    assert repo.read("hosts") == RIGHT["hosts"]


@pytest.mark.parametrize(("written", "code"), [('"12.10"', 0), ("12.10", 2), ('"12.1"', 2)])
def test_text_must_be_text_for_every_loader(rewrite_as, written, code):
    hosts, resources = (
        "hosts:\n- {name: a, resources: {b: 1}}\n",
        "resources:\n- name: c\n  type: String\n",
    )
    repo = rewrite_as({"hosts": hosts.replace("1}", f"1, c: {written}}}"), "resources": resources})
    entry = "  resourcemap: [{value: 12.10, location: a}]\n"
    repo.write(hosts=hosts, resources=resources + entry).look("--dry-run", code)


@pytest.mark.parametrize(("written", "code"), [("2T", 0), ('"2T"', 0), ("2G", 2), ("2", 2)])
def test_a_size_must_keep_its_number_and_its_unit(rewrite_as, written, code):
    hosts = "hosts:\n- {name: a, resources: {b: 1G}}\n"
    resources = "resources:\n- {name: b, type: Numeric}\n- name: c\n  type: Numeric\n"
    repo = rewrite_as({"hosts": hosts.replace("G}", f"G, c: {written}}}"), "resources": resources})
    entry = "  resourcemap: [{value: 2T, location: a}]\n"
    repo.write(hosts=hosts, resources=resources + entry).look("--dry-run", code)


DEFAULT = "hosts:\n- {name: DEFAULT, rack: 1}\n- {name: a, resources: {b: 1}}\n"
RECORDS = "hosts:\n- {name: a, resources: [{name: b, value: 1, unit: GB}]}\n"
RECORDS += "- {name: z, resources: [{name: b, value: 1}]}\n"
TWICE = "hosts:\n  r: {hosts: {a: {resources: {b: 1}}}}\n  s: {hosts: {a: {}}}\n"


@pytest.mark.parametrize(
    ("hosts", "gain", "fault", "message"),
    [
        (DEFAULT, ("b: 1", "b: 1, c: 2"), ("rack: 1", "rack: 2"), "data outside the hosts"),
        (RECORDS, ("GB}", "GB}, {name: c, value: 2}"), ("GB", "MB"), "a would lose a value"),
        (TWICE, ("b: 1", "b: 1, c: 2"), (", c: 2", " "), "a would gain nothing"),
    ],
)
def test_a_right_edit_with_one_fault_is_refused(rewrite_as, hosts, gain, fault, message):
    resources = "resources:\n- name: b\n- name: c\n"
    texts = {"resources": resources, hosts.partition(":")[0]: hosts.replace(*gain)}
    repo = rewrite_as(texts)
    repo.write(hosts=hosts, resources=resources + "  resourcemap: [{value: 2, location: a}]\n")
    repo.look("--dry-run")
    texts[hosts.partition(":")[0]] = hosts.replace(*gain).replace(*fault)
    assert repo.look("--dry-run", 2).says(message)


@pytest.mark.parametrize(("file", "edits", "message"), WRONG.values(), ids=WRONG)
def test_wrong_edits_are_refused(rewrite_as, file, edits, message):
    text = RIGHT[file]
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    result = rewrite_as(RIGHT | {file: text}).look("", 2)
    assert result.says("proof-failed")
    assert result.says(message)
