"""The docs say what the program does."""

import re

import pytest
from support.repo import PROJECT

from migrate.findings import CODES

README = (PROJECT / "README.md").read_text()
REFERENCE = (PROJECT / "docs/reference.md").read_text()


def block(language, number=0):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)[number]


def test_the_readmes_summary_is_the_examples(example):
    command = block("sh", 1).splitlines()[1].replace("tests/example/", "")
    summary = example.look(command.removeprefix("python -m migrate")).err
    assert "Builder     Proved" in block("text")
    assert block("text") in summary


def test_the_readmes_diff_is_part_of_the_examples_patch(example):
    patch = example.look("--dry-run").out
    parts = re.split(r"(?m)^ # \w+\.yaml\n", block("diff"))[1:]
    assert len(parts) == 2
    for part in parts:
        changed = "".join(line for line in part.splitlines(keepends=True) if line[0] in "+-")
        assert changed in patch
        old = "".join(line[1:] for line in part.splitlines(keepends=True) if line[0] != "+")
        assert old in example.read("hosts") + example.read("resources")


def test_ci_runs_the_readmes_test_command():
    assert block("sh", 1).splitlines()[2] in (PROJECT / ".ci/run").read_text()


def test_the_reference_has_every_option_and_code(repo):
    options = set(re.findall(r"--[a-z-]+", repo.spawn("--help").out))
    assert set(re.findall(r"`(--[a-z-]+)", REFERENCE)) == options
    rows = re.findall(r"(?m)^\| (\d) \| (.*?) \|", REFERENCE)
    assert {
        code: int(level) for level, codes in rows for code in re.findall("`(.*?)`", codes)
    } == CODES


@pytest.mark.parametrize(
    "page", [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
