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
    arguments = block("sh", 0).partition("python -m migrate")[2].replace("tests/example/", "")
    assert "Builder     Proved" in block("text")
    summary = example.look(arguments).err
    for part in block("text").split("...\n"):
        assert part in summary


def test_the_readmes_diff_is_part_of_the_examples_patch(example):
    patch = example.look("--dry-run --park").out
    parts = re.split(r"(?m)^ # \w+\.(?:yaml|py)\n", block("diff"))[1:]
    assert len(parts) == 3
    for part, name in zip(parts, ("resources", "hosts", "build"), strict=True):
        changed = "".join(line for line in part.splitlines(keepends=True) if line[0] in "+-")
        assert changed in patch
        old = "".join(line[1:] for line in part.splitlines(keepends=True) if line[0] != "+")
        assert old in example.read(name)


def test_ci_runs_the_readmes_test_command():
    assert block("sh", 1).strip() in (PROJECT / ".ci/run").read_text()


def test_the_walkthrough_shows_real_output(example):
    folder = PROJECT / "tests/data/walkthrough"
    example.write({name: (folder / f"{name}.yaml").read_text() for name in ("hosts", "resources")})
    example.write(Makefile=(folder / "Makefile").read_text())
    example.write({".gitignore": "cluster.bin\n__pycache__\n"}).commit()
    page = (PROJECT / "docs/migrating.md").read_text()
    sessions = "".join(re.findall(r"(?s)```console\n(.*?)```", page))
    steps = re.split(r"(?m)^\$ ", sessions)[1:]
    assert len(steps) == 6
    for step in steps:
        command, _, shown = step.partition("\n")
        result = example.spawn(command=["sh", "-c", command])
        for part in shown.split("...\n"):
            assert part in result.out + result.err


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
    for path, heading in re.findall(r"\]\(([^)#:]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
