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
    assert "3,000 values" in text.partition("\n")[0]
    assert "- **Meaning**: Proved" in text
    assert text.endswith("`--format json` has it all.\n\n</details>\n")


def test_what_blocks_is_not_cut_for_notices(repo):
    pool = "- {{name: pool{0}, resourcemap: [{{value: 1, location: [node01, gone{0}]}}]}}\n"
    typo = "- {name: gpus, resourcemap: [{value: 1, location: [typo]}]}\n"
    repo.write(resources="".join(map(pool.format, range(200))) + typo)
    result = repo.look("--dry-run --format markdown", 1)
    assert result.says("**unknown-host**")
    assert result.says("More is left out here")
