"""The report for a pull request, as a CommonMark parser reads it."""

import json

import pytest
from markdown_it import MarkdownIt
from support.repo import HOSTS

NASTY = [
    "a|b",
    "`a`",
    "a``b",
    "<img src=x>",
    "@ops",
    "*a*",
    "[a](b)",
    "#12",
    "a\\|b",
    "www.a.org",
    ":x:",
]


def tokens(text):
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        yield from token.children or [token]


@pytest.mark.parametrize(("mode", "code"), [("--dry-run", 0), ("--check", 1)])
@pytest.mark.parametrize("text", NASTY)
def test_users_text_stays_text(repo, text, mode, code):
    name = json.dumps(text)
    repo.write(
        resources=f"- {{name: {name}, resourcemap: [{{value: {name}, location: node01}}]}}\n"
        f"- {{name: x, resourcemap: [{{value: {name}, location: [all]}}]}}\n"
    )
    found = list(tokens(repo.look(f"{mode} --format markdown", code).out))
    assert any(text in token.content for token in found if token.type == "code_inline")
    prose = "".join(token.content for token in found if token.type == "text")
    assert not set(prose) & set("|`<@*[#\\")
    assert not any(word in prose for word in ("www.", ":x"))
    assert {token.content for token in found if token.type == "html_inline"} <= {"<br>"}
    assert not {"link_open", "em_open", "image"} & {token.type for token in found}


def test_a_fence_in_the_patch_does_not_end_its_block(repo):
    repo.write(hosts=HOSTS.replace("  - name: node03", "  # ```\n  # </details>\n  - name: node03"))
    patch = repo.look("--dry-run").out
    found = tokens(repo.look("--dry-run --format markdown").out)
    assert [token.content for token in found if token.info == "diff"] == [patch]


@pytest.mark.parametrize("resources", [1, 1500])
def test_it_fits_a_comment_and_keeps_its_ending(repo, resources):
    entries = "".join(f"  - {{value: {n}, location: né{n}}}\n" for n in range(3000 // resources))
    repo.write(
        hosts="".join(f"- name: né{n}\n  resources:\n    a: 1\n" for n in range(3000)),
        resources="".join(
            f"- name: {'r' * 30}{n}\n  resourcemap:\n{entries}" for n in range(resources)
        ),
    )
    text = repo.look("--dry-run --format markdown").out
    assert 30_000 < len(text.encode()) <= 65_536
    assert "3,000 values" in text.partition("|")[0]
    assert "- **Meaning**: Proved" in text
    assert text.endswith("`--format json` has it all.\n\n</details>\n")


def test_what_blocks_is_not_cut_for_notices(repo):
    pool = "- {{name: pool{0}, resourcemap: [{{value: 1, location: [node01, gone{0}]}}]}}\n"
    typo = "- {name: gpus, resourcemap: [{value: 1, location: [typo]}]}\n"
    repo.write(resources="".join(map(pool.format, range(200))) + typo)
    result = repo.look("--dry-run --format markdown", 1)
    assert result.says("**unknown-host**")
    assert result.says("More is left out here")


def test_it_is_a_pull_requests_text_as_it_stands(example):
    page = example.look("--dry-run --format markdown").out
    opening, collapsed = page.split("<details>")[:2]
    title, why, headline = opening.split("\n\n")[:3]
    assert title.startswith("# Move per-host values")
    assert "never reaches the controller" in why
    assert headline.startswith("**Goes live")
    assert "Proved" in opening
    assert "still without effect: scratch, verilog." in opening
    assert "| verilog |" in collapsed
    assert not any(words in page.lower() for words in ("dry run", "was written", "to decide"))
    assert example.run("--format markdown").out == page


def test_it_shows_the_queues_and_tests_that_a_reviewer_must_look_at(example):
    queues = "- {name: q, res_req: 'select[!gpus] <b>@ops'}\n"
    test = "- {name: x, resourcemap: [{value: 1, location: a}]}\n"
    example.write({"src/configs/queues.yaml": queues, "tests/one.yaml": test})
    opening = example.look("--dry-run --park --format markdown").out.partition("<details>")[0]
    fences = [token.content for token in tokens(opening) if token.type == "fence"]
    assert f"src/configs/queues.yaml:1: {queues}" in fences
    assert "`tests/one.yaml:1`" in opening


def test_the_title_claims_no_move_if_no_host_gains_a_value(repo):
    repo.write(resources="- {name: seats, resourcemap: [{value: 1, location: all}]}\n")
    page = repo.look("--dry-run --format markdown").out
    assert page.startswith("# Keep dead")
    assert "go live" not in page


def test_an_ellipsis_stays_whole(repo):
    hosts = "".join(f"- {{name: {letter}x, resources: {{a: 1}}}}\n" for letter in "abcdefghij")
    repo.write(hosts=hosts, resources="- {name: b, resourcemap: [{value: 1, location: default}]}")
    assert ", ... (10 in all)" in repo.look("--dry-run --server all --format markdown").out


def test_a_long_command_in_a_remedy_stays_whole(repo):
    name = "long" * 400
    repo.write(resources=f"- {{name: {name}, resourcemap: [{{value: 1, location: typo}}]}}\n")
    assert f"`--skip {name}`" in repo.look("--dry-run --format markdown", 1).out
