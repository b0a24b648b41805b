"""Generated repositories, judged by an independent reader."""

import os
import random
import re
import tempfile

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import oracle
from support.generator import Generator
from support.repo import Repo
from support.trees import outline

from migrate.text.source import Source
from migrate.yamltext.parser import parse_in_python, parse_with_c

EXAMPLES = int(os.environ.get("PROPERTY_EXAMPLES", "300"))
STOP_CODES = "doubt|layout|unconfirmed|bad-value|unwritable"
seeded = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
samples = st.integers(0, 2**64).map(lambda seed: Generator(random.Random(seed)).repository())


def lines(text):
    return text.removeprefix("\ufeff").splitlines()


def check_migration(sample, folder):
    repo = Repo(f"{folder}/repo").write(hosts=sample.hosts, resources=sample.resources)
    preview = repo.look([*sample.arguments, "--dry-run"], None if sample.stop else 0)
    if preview.code or sample.stop == "must":
        assert re.search(rf"error\[({STOP_CODES})\]", preview.err), preview.err
        repo.look(sample.arguments, preview.code)
        return
    patch = preview.out
    patched = repo.copy(f"{folder}/patched").apply(patch)
    repo.run(sample.arguments)
    hosts, resources = repo.read("hosts"), repo.read("resources")

    assert repo.files() == patched.files()
    oracle.assert_hosts_gain(sample.hosts, hosts, sample.gains, paths=sample.paths)
    oracle.assert_only_maps_go(sample.resources, resources, sample.stays)

    before, after = (
        oracle.comments(sample.hosts, sample.resources),
        oracle.comments(hosts, resources),
    )
    assert {text: after[text] for text in before} == before, "a comment was lost or doubled"
    assert oracle.is_subsequence(sample.fixed_lines["hosts"], lines(hosts))
    assert oracle.is_subsequence(sample.fixed_lines["resources"], lines(resources))
    oracle.assert_same_spelling(sample.hosts, hosts)
    if "'" in sample.hosts and '"' not in sample.hosts and "notes" not in sample.hosts:
        assert '"' not in hosts, "a file of single quotes got double ones"
    if "|" not in sample.resources:  # block text that ends up last keeps its own final break
        oracle.assert_same_spelling(sample.resources, resources)

    assert repo.look([*sample.arguments, "--dry-run"]).out == ""
    repo.look("--check")

    # As if a run had been killed after its first rename.
    patched.write(resources=sample.resources).path("baseline").unlink()
    patched.run(sample.arguments)
    assert patched.files() == repo.files()


@seeded
@given(samples)
def test_the_result_is_right_or_the_run_stops_and_changes_nothing(sample):
    with tempfile.TemporaryDirectory() as folder:
        check_migration(sample, folder)


@seeded
@given(samples)
def test_both_parsers_build_the_same_tree(sample):
    for text in (sample.hosts, sample.resources):
        source = Source("sample.yaml", text)
        assert outline(parse_with_c(source).root) == outline(parse_in_python(source).root)
