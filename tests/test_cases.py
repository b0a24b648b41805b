"""Small repositories with the results that they call for. See data/cases/README.md."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from support import oracle
from support.repo import GAINS, GIT_ENV, HOSTS, PATHS, RESOURCES, Repo

SPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.removesuffix("\n"),
}


def cases():
    for file in sorted(Path(__file__).parent.glob("data/cases/*.yaml")):
        for written in yaml.safe_load(file.read_bytes()):
            gains = {} if "resources" in written else GAINS
            case = {"hosts": HOSTS, "resources": RESOURCES, "gains": gains, **written}
            name = f"{file.stem}: {case['name']}"
            yield pytest.param(case, id=name)
            if not case.keys() & {"exit", "first", "then", "schema", "setup"}:
                texts = case.keys() & {"hosts", "resources", "build", "build_after"}
                for how, respell in SPELLINGS.items():
                    respelled = case | {key: respell(case[key]) for key in texts}
                    yield pytest.param(respelled, id=f"{name} ({how})")


def assert_says(result, texts):
    said = " ".join((result.err or result.out).lower().split())
    for text in texts:
        is_absent = text.startswith("not ")
        assert (text.lower().removeprefix("not ") in said) != is_absent, said


def look(repo, arguments, code):
    result = repo.look(arguments, None if code in ("stop", "any") else code)
    assert code != "stop" or result.code in (1, 2)
    return result


def shell(repo, command):
    environment = GIT_ENV | {"PATH": os.environ["PATH"]}
    subprocess.run(command, shell=True, cwd=repo.root, env=environment, check=True)


def filled_in(arguments, repo):
    arguments = arguments.replace("{outside}", str(repo.root.parent))
    return arguments.replace("{code}", repo.offered_code)


def take_step(repo, step):
    if "shell" in step:
        shell(repo, step["shell"])
    for name, (old, new) in step.get("replace", {}).items():
        repo.replace(name, old, new)
    repo.write(step.get("write", {}))
    arguments = filled_in(step.get("args", "--check"), repo)
    code = step.get("exit", 0)
    writes = code in (0, "any") and "--check" not in arguments and "--dry-run" not in arguments
    result = (
        repo.run(arguments, None if code == "any" else 0) if writes else look(repo, arguments, code)
    )
    assert_says(result, step.get("says", ()))
    if re.search("--format (json|gitlab)", arguments):
        assert json.loads(result.out)
    for name, pattern in step.get("has", {}).items():
        assert re.search(pattern, repo.read(name))
    for name, pattern in step.get("lacks", {}).items():
        assert not re.search(pattern, repo.read(name))


def assert_text_is_kept(case, old, new):
    kept = [old["hosts"]] if case.get("travelled") else old.values()
    assert not oracle.comments(*kept) - oracle.comments(*new.values())
    assert not oracle.comments(new["hosts"]) - oracle.comments(*old.values())
    lines = [text.removeprefix("\ufeff").splitlines() for text in (old["hosts"], new["hosts"])]
    assert oracle.lines_dropped(*lines) <= case.get("rewrites", 0)
    for name in old:
        oracle.assert_same_spelling(old[name], new[name])
        for pattern in case.get(f"{name}_has", ()):
            text = new[name].removeprefix("\ufeff").replace("\r\n", "\n")
            assert re.search(pattern, text, re.MULTILINE), text


def assert_migrates(case, repo, paths, scratch):
    arguments, before = filled_in(case.get("args", ""), repo), repo.files()
    preview = repo.look(f"--dry-run {arguments}")
    assert_says(preview, case.get("says", ()))
    patched = [repo.copy(scratch / tool).apply(preview.out, tool) for tool in ("git", "patch")]
    repo.run(arguments)
    after = repo.files()
    assert [twin.files() for twin in patched] == [after, after]

    old, new = (
        {name: files[paths[name]].decode() for name in ("hosts", "resources")}
        for files in (before, after)
    )
    key = case.get("key", "resources").lower()
    if "hosts_after" in case:
        assert oracle.exact(oracle.load(new["hosts"])) == oracle.exact(
            oracle.load(case["hosts_after"])
        )
    else:
        oracle.assert_hosts_gain(old["hosts"], new["hosts"], case["gains"], key)
    oracle.assert_only_maps_go(old["resources"], new["resources"], case.get("stays", ()))
    assert_text_is_kept(case, old, new)

    expected = before | {path: text.encode() for path, text in case.get("changes", {}).items()}
    expected |= {paths[name]: after[paths[name]] for name in ("hosts", "resources", "baseline")}
    expected |= {path: after[path] for path in case.get("may_change", ())}
    if "build_after" in case:
        expected[paths["build"]] = case["build_after"].encode()
    assert after == expected
    assert repo.look(f"--dry-run {case.get('again', arguments)}").out == ""
    repo.look(f"--check {case.get('check_args', '')}")


@pytest.mark.parametrize("case", list(cases()))
def test_case(case, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    paths = PATHS | case.get("paths", {})
    files = {path: case[name] for name, path in paths.items() if case.get(name) is not None}
    repo = Repo(tmp_path / "repo").write(files | case.get("files", {}))
    if "setup" in case:
        shell(repo, case["setup"])
    for step in case.get("first", ()):
        take_step(repo, step)
    if case.get("exit"):
        for mode in ("--dry-run", ""):
            result = look(repo, f"{mode} {filled_in(case.get('args', ''), repo)}", case["exit"])
            assert result.out == ""
            assert_says(result, case.get("says", ()))
    else:
        assert_migrates(case, repo, paths, tmp_path)
    for step in case.get("then", ()):
        take_step(repo, step)
