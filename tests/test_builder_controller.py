"""The builder proof on a realistic controller schema, with sound and faulty builders.

The builders are the habits in support/controller/make.py. Most tests build in this process.
"""

import re
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.controller import make
from support.repo import Repo

from migrate.builder.comparison import compare
from migrate.builder.control_build import with_extra_line
from migrate.builder.decoding import decode
from migrate.builder.judgement import judge_check, judge_migration
from migrate.builder.matching import MatchedOutput
from migrate.builder.message_tree import Tag
from migrate.builder.noise import find_noise
from migrate.builder.presence import look_for_values
from migrate.builder.splitting import split_message
from migrate.child import Child
from migrate.options import Options
from migrate.pipeline.expectations import expected_after, expected_now, names_of
from migrate.pipeline.planning import plan_repository
from migrate.repository.files import Repository
from migrate.text.source import Source

PROVED = [
    "",
    "counts",
    "lines",
    "stamps",
    "sources",
    "embeds_its_source",
    "shuffles",
    "spells_out_defaults",
    "every_resource_on_every_host",
    "numbers_apart",
    "counts lines stamps sources shuffles",
]
APPROVABLE = [
    "weighs",
    "totals",
    "converts",
    "content_digest",
    "instances",
    "only_instances",
    "bitmap",
    "bitmap_at_the_top",
    "derives_a_flag",
    "derives_a_threshold",
    "converts only_instances",
    "lines stamps weighs totals converts bitmap counts",
]
# Each with what the user must be shown.
MISLEADING = {
    "wrong_member": 'text = "900"',
    "wrong_tag": "type = string",
    "none_available": "amount.available = 0",
    "truncates": "cn05 should have 1.5",
    "swaps_models": 'cn01 should have "A100"',
    "twice": "scratch twice",
    "stale_count": "nValues",
    "drains": "drained",
    "limits_slots": "maxSlots: 500 -> 4",
    "blanks_a_default": 'model: "generic" -> ""',
    "zeroes_a_limit": "limits.memory: -1 -> 0",
    "relaxes_a_setting": '-> "lax"',
    "leaves_a_queue": "queues[normal].hosts[cn02]",
    "into_load_stop": "in hosts[*].loadStop",
    "into_load_sched": "in hosts[*].loadSched",
    "all_into_another_list": "in hosts[*].consumables",
    "one_into_another_list": "in hosts[*].consumables",
    "undefined": "defined = false",
    "undefines_a_live_value": "defined = false",
    "flag_false": "flag = false",
}
HARMFUL = {
    "drops_one": "scratch: cn02 should have 900",
    "drops_a_resource": "scratch: cn05 should have 1.5",
    "drops_a_string": 'gpu_model: cn03 should have "L40S"',
    "drops_a_flag": "ssd: cn02 should have true",
    "drops_a_live_value": "mem: cn01 would",
    "raises_a_live_value": "slots: cn01 would get another value",
    "drops_a_host": "slots: cn04 would lose",
    "moves_one": "scratch: cn04 would gain",
    "leaks": "gpus: cn02 would gain",
}
# What a builder may do besides, in which a fault could hide.
COVERS = ["", "lines stamps sources", "totals counts instances"]


def copy_controller(folder):
    shutil.copytree(make.HERE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    return Repo(folder)


def plan_of(repo):
    with closing(Child()) as child:
        return plan_repository(
            Repository(str(repo.root)), Options("migrate", {}, mode="dry-run"), child
        )


class Proof:
    """The test repository's migration, to be built and judged with any habits."""

    def __init__(self, folder):
        repo = copy_controller(folder)
        survey, plan = plan_of(repo)
        self.files = survey.schema.files
        self.expected = expected_after(plan.clusters[0], names_of(survey.clusters[0]))
        self.old = repo.read("hosts.yaml"), repo.read("resources.yaml")
        repo.run()
        self.new = repo.read("hosts.yaml"), repo.read("resources.yaml")
        repo.write({"resources.yaml": self.old[1]})  # so that the hosts are read again
        [migrated] = plan_of(repo)[0].clusters
        self.migrated = expected_now(migrated, names_of(migrated))

    def build(self, texts, second, habits):
        data = make.build(make.Inputs(*texts, second), habits.split()).to_bytes()
        return split_message(decode(self.files, data, "")[0], self.expected.names)

    def judge(self, habits, approval=None, start=1000):
        shifted = [with_extra_line(Source("", text)).after.text for text in self.new]
        before, after, control = (
            self.build(texts, start + second, habits)
            for second, texts in enumerate((self.old, self.new, shifted))
        )
        diff = compare(
            before, after, self.expected, find_noise(after, control, self.expected.names)
        )
        output = MatchedOutput("c.bin", self.expected, diff)
        return judge_migration([output], [self.expected], approval, is_in_copy=False)

    def check(self, habits):
        diff = look_for_values(self.build(self.new, 0, habits), self.migrated)
        return judge_check(
            [MatchedOutput("c.bin", self.migrated, diff)]
        ).findings, diff.not_compared


@pytest.fixture(scope="module")
def proof(tmp_path_factory):
    return Proof(tmp_path_factory.mktemp("controller") / "repo")


def said(findings):
    return "\n".join(
        "\n".join([finding.message, *finding.details, finding.remedy]) for finding in findings
    )


def offered(text):
    found = re.search(r"--approve\s+(\w+)", text)
    return found and found[1]


@pytest.mark.parametrize("habits", PROVED)
def test_a_sound_builder_is_proved(proof, habits):
    judgement = proof.judge(habits)
    assert (said(judgement.findings), judgement.approved) == ("", 0)


@pytest.mark.parametrize("habits", APPROVABLE)
def test_an_unusual_builder_can_be_approved_later(proof, habits):
    text = said(proof.judge(habits).findings)
    assert offered(text), text
    judgement = proof.judge(habits, offered(text), start=2000)
    assert judgement.approved
    assert not judgement.findings


@pytest.mark.parametrize("cover", [*COVERS[:2], "weighs totals"])
@pytest.mark.parametrize("fault", MISLEADING)
def test_a_fault_is_shown_and_no_other_code_covers_it(proof, fault, cover):
    code_without_it = offered(said(proof.judge(cover).findings))
    assert MISLEADING[fault] in said(proof.judge(f"{cover} {fault}", code_without_it).findings)


@pytest.mark.parametrize("cover", COVERS)
@pytest.mark.parametrize("fault", HARMFUL)
def test_a_lost_value_cannot_be_approved(proof, fault, cover):
    text = said(proof.judge(f"{fault} {cover}").findings)
    assert HARMFUL[fault] in text
    assert not offered(text)


@pytest.mark.parametrize("layout", ["every_resource_on_every_host", "numbers_apart"])
@pytest.mark.parametrize("fault", [name for name in HARMFUL if name.startswith("drops")])
def test_a_lost_value_cannot_be_approved_in_any_layout(proof, fault, layout):
    text = said(proof.judge(f"totals {fault} {layout}").findings)
    assert HARMFUL[fault] in text
    assert not offered(text)


def test_a_value_with_no_item_is_shown_first_if_its_host_changes_in_another_way(proof):
    [finding] = proof.judge("drops_one weighs").findings
    assert finding.details[1] == "  cn02 should have 900, but c.bin has no item for it"


def test_a_flag_for_which_no_bit_changes_is_lost(proof):
    text = said(proof.judge("drops_a_flag bitmap").findings)
    assert "ssd: cn02 should have true" in text
    assert not offered(text)


def test_differences_are_grouped_by_field_after_the_missing_values(proof):
    [finding] = proof.judge("weighs limits_slots truncates").findings
    assert finding.details[0] == "scratch: 1 value was not recognised"
    assert "maxSlots: 500 -> 4" in finding.details
    weights = finding.details.index("hosts[*].weight: 4 changes, such as")
    assert finding.details[weights + 1] == "  cn01: 1148 -> 1259"


@pytest.mark.parametrize("habits", [*PROVED, "weighs totals derives_a_flag instances"])
def test_a_check_finds_every_value(proof, habits):
    assert proof.check(habits) == ([], [])


@pytest.mark.parametrize(
    ("habits", "unfound"),
    [("bitmap", ["bigmem", "ssd"]), ("converts", ["mem", "scratch"])],
)
def test_a_check_names_what_it_cannot_compare_and_checks_the_rest(proof, habits, unfound):
    assert proof.check(habits) == ([], unfound)
    findings, _ = proof.check(f"drops_a_string drops_one {habits}")
    assert {finding.resource for finding in findings} == {"gpu_model", "scratch"}


@pytest.mark.parametrize(
    "fault",
    [
        *(name for name in HARMFUL if name.startswith("drops")),
        *("raises_a_live_value", "truncates"),
    ],
)
def test_a_check_fails_on_a_missing_value_and_offers_no_code(proof, fault):
    findings, _ = proof.check(fault)
    assert findings
    assert not offered(said(findings))


def test_a_check_passes_values_that_stand_only_under_their_resources(proof):
    findings, not_compared = proof.check("only_instances")
    assert not findings
    assert "scratch" in not_compared


def plain_config(proof, habits=()):
    return make.build(make.Inputs(*proof.new, 0), habits)


def test_a_null_pointer_is_decoded_as_its_default_and_a_union_as_its_member(proof):
    [[message]] = decode(proof.files, plain_config(proof).to_bytes(), "")
    host = message["hosts"][0]
    assert (message["name"], host["model"], host["limits.memory"]) == ("xce", "generic", -1)
    assert (host["state.open"], host["startAfter.none"]) == (None, None)
    assert "state.drained" not in host
    assert type(host["resources"][0]["type"]) is Tag


def test_the_folder_of_the_copy_is_removed_from_texts(proof):
    data = plain_config(proof, ["sources"]).to_bytes()
    assert decode(proof.files, data, "/srv")[0][0]["sources"][0]["path"] == "/xce/hosts.yaml"


@pytest.mark.parametrize("serialize", ["to_bytes", "to_bytes_packed"])
def test_a_file_that_ends_inside_a_message_is_unreadable(proof, serialize):
    data = getattr(plain_config(proof), serialize)()
    assert len(decode(proof.files, 2 * data, "")[0]) == 2
    for kept in (*range(1, 20), len(data) // 2, *range(len(data) - 20, len(data))):
        assert decode(proof.files, data + data[:kept], "") == [], kept


def test_other_messages_and_junk_are_no_error(proof):
    job = make.PROTOCOL.JobSubmit.new_message(state="failed", script=b"cn01", user="cn01")
    config = plain_config(proof).to_bytes()
    damaged = [config[:at] + b"\xff" * 4 + config[at + 4 :] for at in range(0, len(config), 212)]
    for data in (b"", bytes(64), b"cn01\n" * 99, job.to_bytes(), *damaged):
        assert all(decode(proof.files, data, ""))


def test_the_message_is_found_inside_a_request_or_a_frame(proof):
    config = plain_config(proof)
    request = make.PROTOCOL.Request.new_message(reconfigure=config)
    frame = make.PROTOCOL.Frame.new_message(payload=config.to_bytes_packed())
    for envelope in (request, frame):
        [message] = decode(proof.files, envelope.to_bytes(), "")[0]
        assert [message[field] for field in message if field.endswith(".master")] == ["cn01"]


def verify(habits):
    return ["--verify", f"{sys.executable} make.py {habits}"]


def test_a_control_build_in_place_leaves_no_trace(tmp_path):
    repo, plain = copy_controller(tmp_path / "proved"), copy_controller(tmp_path / "plain")
    result = repo.run(verify("lines sources"))
    assert result.says(
        "Proved: out/cluster.bin has the 10 values in hosts[*].resources, and no other"
    )
    assert result.says("10 values on 4 hosts")
    plain.run()
    assert repo.files() == plain.files()
    with make.ClusterConfig.from_bytes(Path(repo.root, "out/cluster.bin").read_bytes()) as message:
        assert message.hosts[0].line == 2


def test_a_previews_code_holds_in_place_and_never_for_a_check(tmp_path):
    repo = copy_controller(tmp_path / "repo")
    arguments = verify("sources names_its_folder")
    approve = ["--approve", offered(repo.look(["--dry-run", *arguments], 1).err)]
    assert repo.run([*arguments, *approve]).says("Approved, not proved")
    assert repo.look(["--check", *verify("truncates"), *approve], 1).says("cn05 should have 1.5")
    assert repo.look([*verify("drops_one"), *approve], 1).says("cn02 should have 900")
