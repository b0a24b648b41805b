"""The summary on a terminal: what its last screen shows, what it asks, and what it leaves out."""

import json
import os
import pty
import re
import shlex
import subprocess

import pytest
from support.repo import BUILD, HOSTS, MIGRATE, PATHS, RESOURCES


def resource(name, type, value, location, more=""):
    entry = f"{{value: {value}, location: {location}}}"
    return f"  - {{name: {name}, type: {type}, {more}resourcemap: [{entry}]}}\n"


POOLS = (
    resource("seats", "Numeric", 25, "all")
    + resource("gpu_model", "String", "A100", "[node01, node02]")
    + resource("tapes", "Numeric", 2, "all", "shared: true, ")
    + resource("fast", "Boolean", "true", "all")
)


def last_screen(text):
    """What an 80 by 24 terminal shows above its prompt."""
    rows = [row for line in text.splitlines() for row in re.findall(".{1,80}", line) or [""]]
    return "\n".join(rows[-23:])


def previews_offered(text):
    return re.findall(r"(?m)^  python -m migrate (--dry-run .*)$", text)


@pytest.mark.parametrize("mode", ["--dry-run", ""])
@pytest.mark.parametrize("folding", [0, 3, 40])
def test_the_last_screen_has_what_goes_live_the_verdict_the_choices_and_the_command(
    example, mode, folding
):
    maps = "".join(resource(f"card{n}", "Numeric", n, "gpu01") for n in range(folding))
    pools = "".join(resource(f"pool{n}", "String", "x", "[gpu01, gpu02]") for n in range(6))
    example.write(resources=example.read("resources") + maps + pools)
    example.write({f"notes{n}.md": "resourcemap\n" for n in range(30)})
    result = example.write(Makefile=f"all:\n\t{BUILD}\n").run(f"{mode} --verify make")
    screen = last_screen(result.err or result.out)
    assert re.search(rf"Goes live.* {3 + folding} values on 2 hosts", screen)
    assert f"has the {3 + folding} values" in screen
    assert ("Still to decide" in screen) == ("--park" in screen) == (mode == "--dry-run")
    assert re.search(r"(run|CI):\n  python -m migrate", screen)


def test_what_goes_live_is_not_repeated_if_it_is_on_the_screen(repo):
    assert repo.look("--dry-run").err.count("Goes live") == 1


def test_one_preview_has_every_text_and_flag_but_no_amount(repo):
    repo.write(resources=RESOURCES + POOLS)
    [preview] = previews_offered(repo.look("--dry-run").err)
    assert preview == "--dry-run --per-host gpu_model --per-host fast"
    assert repo.look(f"{preview} --server all").says("7 values on 3 hosts")


def test_the_preview_keeps_what_was_typed_and_is_offered_while_blocked(repo):
    repo.write(resources=RESOURCES.replace("node03", "typo") + POOLS)
    [preview] = previews_offered(repo.look("--per-host fast", 1).err)
    assert preview == "--dry-run --per-host fast --per-host gpu_model"


def test_a_pool_with_a_namesake_in_another_cluster_is_previewed_alone(repo):
    pool = "resources:\n" + resource("card", "String", "A100", "[node01, node02]")
    repo.write({"west/hosts.yaml": HOSTS, "west/resources.yaml": pool}, resources=pool)
    first, second = previews_offered(repo.look("--dry-run").err)
    assert "west/hosts.yaml" not in repo.look(first).out
    assert "+++ b/west/hosts.yaml" in repo.look(second).out


def test_an_amount_with_a_namesake_is_asked_about_for_each_cluster(repo):
    pool = "resources:\n" + resource("seats", "Numeric", 25, "[node01, node02]")
    repo.write({"west/hosts.yaml": HOSTS, "west/resources.yaml": pool}, resources=pool)
    result = repo.look("--dry-run")
    assert result.says("seats in west/resources.yaml is 25 on 2 hosts")
    assert result.says("add `--per-host seats --resources west/resources.yaml`")


def test_each_of_many_amounts_is_named_with_its_total(repo):
    pools = "".join(resource(f"p{n}", "Numeric", n, "[node01, node02]") for n in range(1, 9))
    result = repo.write(resources=RESOURCES + pools).look("--dry-run")
    assert result.says("If each has 2, which makes 4 in the cluster, add `--per-host p2`.")
    assert all(result.says(f"p{n} ({2 * n})") for n in range(3, 9))


def test_pasting_what_is_printed_ends_with_build_py_staged(example):
    mixed = "[{value: 1, location: gpu01}, {value: 5, location: [login01, login02]}]"
    maps = resource("card", "String", "A100", "[gpu01, gpu02]")
    maps += f"  - {{name: tokens, type: Numeric, resourcemap: {mixed}}}\n"
    test = "ITEM = {'resourcemap': [{'value': 1, 'location': ['a']}]}\n"
    files = {"tests/test_build.py": test, ".gitignore": "*.json\n*.bin\n__pycache__\n"}
    example.write(files, resources=example.read("resources") + maps).commit()

    first = example.look(f"--dry-run --verify {shlex.quote(BUILD)}").err
    assert "tests/test_build.py:1" in first.partition("Still to decide")[2]
    [preview] = previews_offered(first)
    second = example.look(preview).err
    assert "tests/test_build.py:1" in last_screen(second)
    done = example.run(second.splitlines()[-1].removeprefix("  python -m migrate "))
    example.git(*shlex.split(re.search(r"(?m)^  git (add .*)", done.out)[1]))

    assert "resourcemap" not in example.read("build")
    assert re.findall("(card|tokens|verilog):", example.read("hosts")) == ["card", "tokens", "card"]
    status = example.spawn(command=["git", "status", "--short"]).out
    assert [line[:2] for line in status.splitlines()] == ["A ", "M ", "M ", "M "]


@pytest.mark.parametrize("folder", [".", "src"])
@pytest.mark.parametrize(("ignored", "force"), [("*.bin", False), ("*.json", True)])
def test_the_line_that_stages_the_files_works_from_here(repo, folder, ignored, force):
    report = json.loads(
        repo.write({".gitignore": ignored}).commit().run(f"{folder} --format json").out
    )
    words = shlex.split(report["add_command"])
    assert ("-f" in words) == force
    repo.git(*words[1:])
    staged = repo.spawn(command=["git", "diff", "--cached", "--name-only"]).out.split()
    assert staged == [".resourcemap-baseline.json", PATHS["hosts"], PATHS["resources"]]


def test_a_suggested_command_survives_a_backtick_in_a_name(repo):
    repo.write(resources='- {name: "a`b", resourcemap: [{value: x, location: all}]}\n')
    [preview] = previews_offered(repo.look("--dry-run").err)
    assert repo.spawn(command=["bash", "-c", f"python -m migrate {preview} --server all"]).says(
        "3 values"
    )


def test_the_last_screen_shows_what_a_pool_would_be_multiplied_to_and_what_it_was(repo):
    maps = "".join(resource(f"card{n}", "Numeric", n, "node01") for n in range(30))
    repo.write(resources=RESOURCES + maps + POOLS)

    def screen(arguments):
        return " ".join(last_screen(repo.look(arguments).err).split())

    assert "If each has 25, which makes 75 in the cluster" in screen("--dry-run")
    assert "none is a pool: seats 0 -> 75." in screen("--dry-run --per-host seats --server all")


def test_a_conflict_that_per_host_would_bring_is_told_beforehand(repo):
    repo.write(resources="resources:\n" + resource("slots", "String", 4, "[node02, node03]"))
    result = repo.look("--dry-run")
    assert result.says("it would conflict on node02 (the map says 4, hosts.yaml 8).")
    assert result.says("That would stop on slots: for node02 this map says 4")


def test_a_preview_with_park_still_asks_about_the_maps_that_it_would_park(repo):
    repo.write(resources=RESOURCES + POOLS)
    result = repo.look("--dry-run --park")
    screen = " ".join(last_screen(result.err).split())
    assert "do not go live: seats, gpu_model, tapes, fast" in screen
    [preview] = previews_offered(result.err)
    assert repo.look(f"{preview} --server all").says("7 values on 3 hosts")
    assert previews_offered(repo.run("--park").out) == []
    assert repo.look("--dry-run --per-host fast").says("If it was parked, uncomment it first")


def test_a_repeated_migration_has_no_note_on_its_per_host(repo):
    repo.write(resources=RESOURCES + POOLS).run("--per-host fast --server all")
    assert not repo.look("--per-host fast").says("folds nothing")


def test_a_new_pool_needs_the_key_back_in_the_allow_list(example):
    example.run("--park")
    example.write(resources=example.read("resources") + resource("seats", "Numeric", 25, "all"))
    assert example.look("--check", 1).says('also add "resourcemap" to the allow-list in src/')


def test_per_host_on_a_dynamic_map_is_said_to_have_no_effect(repo):
    repo.write(resources=RESOURCES + resource("free", "Numeric", 4, "all", "interval: 60, "))
    assert repo.look("--dry-run --per-host free").says("--per-host makes no difference to it")


def test_a_terminal_shows_the_summary_when_markdown_goes_to_a_file(repo):
    ours, theirs = pty.openpty()
    command = [*MIGRATE, "--dry-run", "--format", "markdown"]
    run = subprocess.run(command, cwd=repo.root, stdout=subprocess.PIPE, stderr=theirs, check=True)
    assert run.stdout.startswith(b"# Move per-host values")
    os.set_blocking(ours, False)
    assert b"Dry run: 3 files would change" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert repo.look("--dry-run --format markdown").err == ""


def test_a_blocked_run_ends_with_its_errors_and_the_open_choices(repo):
    ghosts = "".join(resource(f"pool{n}", "String", "x", "[node01, gone]") for n in range(9))
    screen = last_screen(
        repo.write(resources=RESOURCES.replace("03", "9") + ghosts).look("", 1).err
    )
    assert re.search(r"(?s)error\[unknown-host].*Still to decide.*Blocked by 1 problem", screen)


def test_a_changed_pool_that_was_accepted_is_not_offered_as_per_host(repo):
    repo.write(resources=RESOURCES + POOLS).run()
    repo.replace("resources", "value: 25", "value: 30")
    assert previews_offered(repo.look("--dry-run").err) == []


def test_a_check_with_no_baseline_says_how_to_start(repo):
    command = re.search(r"`python -m migrate (--freeze)`", repo.look("--check", 1).out)[1]
    repo.run(command)
    assert not repo.look("--check").says("--freeze")


def test_advice_on_a_leftover_is_given_once(example):
    assert not example.look("--dry-run --only gpus").says("--per-host")
    assert example.look("--dry-run").says("--per-host verilog")
    assert not example.run().says("Still to decide")
    again = example.look()
    assert again.says("still without effect: scratch, verilog")
    assert not any(map(again.says, ["--per-host", "--park", "run time"]))


def test_a_migration_prints_the_options_that_it_records(repo):
    repo.write(resources=RESOURCES + POOLS)
    result = repo.run("--skip seats --per-host fast --prefer-hosts --server all")
    assert result.says("without being told: `--per-host fast`, `--skip seats`.")
    assert not repo.look("--skip seats --per-host fast").says("Recorded")


def test_a_run_that_changes_nothing_has_no_mentions_and_no_proofs(example):
    example.write({"notes.md": "resourcemap\n"})
    assert example.run().says("notes.md:1")
    summary = example.look("--dry-run").err
    assert not any(word in summary for word in ("Mentions", "Meaning", "Wire", "Builder"))
    assert summary.endswith("Nothing to do.\n")


def test_mentions_have_their_lines_with_code_first(repo):
    prose = {f"a{number}.md": "The resourcemap\nand resourcemap.\n" for number in range(7)}
    repo.write(prose | {"z/sum.py": "# resourcemap\nx = item['resourcemap']\n"})
    assert repo.look("--dry-run").says(
        "expect that key: z/sum.py:2: x = item['resourcemap'] a0.md:1"
    )


def test_mentions_in_excluded_files_are_only_counted(repo):
    result = repo.write({"z/a.py": "resourcemap\n"}).look("--dry-run --exclude z")
    assert result.says("in 1 excluded file")
    assert not result.says("z/a.py")


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(("count", "last"), [(20, ",037,039]"), (200, "(200 in all)")])
def test_a_host_range_is_never_broken(repo, format, count, last):
    hosts = "".join(f"- {{name: cn{2 * n + 1:03}, resources: {{a: 1}}}}\n" for n in range(count))
    repo.write(hosts=hosts, resources="- {name: b, resourcemap: [{value: 1, location: default}]}")
    result = repo.look(f"--dry-run --server all --format {format}")
    summary = result.err or result.out.partition("<details>")[0]
    assert result.says(last)
    assert not re.search(r"\[[^\]]*\s", summary)


def test_uncommitted_changes_survive_the_way_to_undo(repo):
    assert not repo.commit().look("--dry-run").says("uncommitted")
    before = repo.write(hosts="# not yet committed\r\n" + HOSTS.replace("\n", "\r\n")).files()
    assert repo.look("--dry-run").says("uncommitted changes in src/configs/hosts.yaml")
    undo = re.search(r"(?m)^  (patch .*)", repo.run().out)[1]
    assert repo.spawn(command=shlex.split(undo)).code == 0
    assert repo.files() == before


def test_text_that_an_earlier_stage_accepted_is_asked_about_before_it_is_parked(repo):
    repo.write(resources=RESOURCES + POOLS).run("--only gpus")
    [preview] = previews_offered(repo.look("--dry-run --park").err)
    assert preview == "--dry-run --park --per-host gpu_model --per-host fast"


@pytest.mark.parametrize(
    ("header", "more", "code"), [("# DO NOT EDIT\n", "", 2), ("", "--verify false", 1)]
)
def test_a_run_that_stops_still_names_the_choices_and_the_tests(repo, header, more, code):
    repo.write(
        {
            "tests/test_a.py": "ITEM = {'resourcemap': [{'value': 1, 'location': ['a']}]}\n",
            "tests/test_b.py": "assert 'resourcemap' in KEYS\n",
        },
        resources=header + RESOURCES + POOLS,
        build="_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n",
    )
    result = repo.look(f"--dry-run --park {more}", code)
    assert result.says("--per-host gpu_model --per-host fast")
    assert result.says("does not allow their maps: tests/test_a.py:1")
    assert result.says("tests/test_b.py:1: assert")


def test_a_rule_for_a_group_is_not_said_to_cover_every_new_host(repo):
    repo.write(
        hosts="hosts:\n  - {name: a, groups: [rack1], resources: {slots: 8}}\n  - {name: b}\n",
        resources="resources:\n" + resource("ib", "Boolean", "true", "[rack1]"),
    )
    assert repo.run("--per-host ib").says("--check will fail if a new host of rack1 has no value")
    assert "Set it on each new host of rack1 in" in repo.read("resources")


def test_a_new_host_is_shown_its_key_for_values_only_once(repo):
    maps = [resource(name, "Numeric", 4, "[default]") for name in ("scratch", "tmp")]
    repo.write(resources=RESOURCES + "".join(maps)).run("--server all")
    result = repo.write(hosts=repo.read("hosts") + "  - name: node04\n").look("--check", 1)
    assert result.out.count("resources:") == 1
    assert result.says("Add tmp to its values")


def test_any_fault_that_a_suggested_option_would_meet_is_told_beforehand(repo):
    entries = "[{value: a, location: [node01, node02]}, {value: b, location: [node02, node03]}]"
    repo.write(resources=f"resources:\n  - {{name: os, type: String, resourcemap: {entries}}}\n")
    assert repo.look("--dry-run").says("That would stop on os:")
    assert repo.look("--dry-run --per-host os", 1).says("duplicate-host")


def test_the_rest_of_a_split_map_is_still_asked_about(repo):
    repo.replace("resources", "[node03]", "[node02, node03]")
    assert repo.look("--dry-run --split gpus").says("`--per-host gpus` in place of `--split gpus`")


@pytest.mark.parametrize(("comment", "stays"), [("Never read.", True), ("No resourcemap.", False)])
def test_a_comment_that_stays_above_the_next_key_is_pointed_out(repo, comment, stays):
    keys = f"    # {comment}\n    'resourcemap',\n    'rack',\n"
    repo.write(build=f"_UNMAPPED_BUT_VALID_ITEM_KEYS = {{\n{keys}}}\n")
    assert repo.look("--dry-run").says("The comment on line 2 stays") == stays


def test_an_edited_test_that_the_proof_relied_on_is_named_beside_git_add(repo):
    repo.write({"tests/test_a.py": "old\n"}).commit().write({"tests/test_a.py": "new\n"})
    assert repo.run("--verify true").says("passed with changes in tests/test_a.py too")


def test_no_total_is_given_for_a_fold_that_would_be_blocked(repo):
    repo.replace("resources", "[node03]", "[node01, node03]")
    result = repo.look("--dry-run")
    assert result.says("If each has 2, add `--per-host gpus`")
