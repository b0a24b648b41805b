"""Inputs that could exhaust the machine get an answer, under a 2 GiB cap."""

import resource
import sys

import pytest
from support.repo import HOSTS, RESOURCES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    # Far above what any of these needs: it turns a runaway into a failure, and times nothing.
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def doubling(first, step, levels=80, indent=""):
    lines = [
        f"a0: &a0 {first}",
        *(f"a{n + 1}: &a{n + 1} " + step.replace("@", f"*a{n}") for n in range(levels)),
    ]
    return "".join(f"{indent}{line}\n" for line in lines)


def entry(text):
    return f"resources:\n  - name: gpus\n    resourcemap:\n      - {text}\n"


REFUSED = {
    "flow nesting": ({"hosts": "a: " + "[" * 200_000}, "limit of 100 levels"),
    "block nesting": ({"hosts": "- " * 200_000 + "x"}, "limit of 100 levels"),
    "nesting for the pure parser": ({"hosts": "a: &x=y " + "[" * 5000}, "limit of 100 levels"),
    "a huge range": ({"hosts": "- name: n[1-99999999999]\n"}, "limit of 1,000,000"),
    "a huge product": ({"hosts": "- name: r[1-9999]n[1-9999]\n"}, "limit of 1,000,000"),
    "many large ranges": (
        {"hosts": "".join(f"- name: r{n}n[1-900000]\n" for n in range(500))},
        "limit of 1,000,000",
    ),
    "a huge location": (
        {"resources": entry("{value: 1, location: 'n[1-99999999999]'}")},
        "limit of 1,000,000",
    ),
    "a host that merges itself": (
        {"hosts": HOSTS.replace("- name: node03", "- &me\n    <<: *me\n    name: node03")},
        "circular",
    ),
}
ANSWERED = {
    "doubling aliases": {"hosts": doubling("[x]", "[@, @]") + HOSTS + "    extra: *a80\n"},
    "doubling merges": {
        "hosts": doubling("{resources: {mem: 1}}", "{<<: [@, @]}") + HOSTS + "    <<: *a80\n"
    },
    "a long chain of merges": {
        "hosts": doubling("{rack: 1}", "{<<: @}", 20_000) + HOSTS + "    <<: *a20000\n"
    },
    "a cycle": {"hosts": "loop: &loop [*loop]\n" + HOSTS + "    extra: *loop\n"},
    "a doubling location": {
        "resources": doubling("[node01]", "[@, @]") + RESOURCES.replace("[node01]", "*a80")
    },
    "a doubling value in a leftover": {
        "resources": doubling("[x]", "[@, @]")
        + RESOURCES
        + "  - {name: pool, resourcemap: [{value: *a80, location: all}]}\n"
    },
}


@pytest.mark.parametrize(("files", "message"), REFUSED.values(), ids=REFUSED)
def test_a_limit_is_refused_by_name(repo, files, message):
    result = repo.write(files).spawn(preexec_fn=cap)
    assert (result.code, result.says(message)) == (2, True), result.err


def test_a_file_over_64_mib_is_refused(repo):
    with repo.path("hosts").open("ab") as file:
        file.truncate(5 << 30)
    result = repo.spawn(preexec_fn=cap)
    assert (result.code, result.says("limit of 64 MiB")) == (2, True)


@pytest.mark.parametrize("files", ANSWERED.values(), ids=ANSWERED)
def test_aliases_are_never_expanded(repo, files):
    result = repo.write(files).spawn(preexec_fn=cap)
    assert result.code == 0, result.err
    assert "gpus: 2" in repo.read("hosts")


def test_the_question_about_many_hosts_with_wildcards_is_short(repo):
    hosts = [f"- {{name: cn{n:05}, cert: '*.cn{n:05}.example.org'}}\n" for n in range(30_000)]
    repo.write(hosts="".join(hosts), resources=entry("{value: 1, location: default}"))
    result = repo.spawn("--style", "mapping", preexec_fn=cap)
    assert (result.code, result.says("cn[00000-29999] help:")) == (1, True), result.err


def test_parking_does_not_write_out_a_doubling_alias(repo):
    repo.write(resources=doubling("[x]", "[@, @]") + entry("{value: *a80, location: all}"))
    result = repo.spawn("--park", preexec_fn=cap)
    assert (result.code, result.says("expands too far")) == (2, True)


def test_running_out_of_memory_is_a_limit(repo):
    def small_cap():
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

    result = repo.write(hosts=HOSTS + "extra:\n" + "- [a]\n" * 2_000_000).spawn(
        preexec_fn=small_cap
    )
    assert (result.code, result.says("error[limit]")) == (2, True), result.err


def test_a_circle_of_merges_hides_no_value(repo):
    repo.write(
        hosts="- &a {name: node02, resources: {slots: 8}, <<: &b {<<: *a}}\n"
        "- {<<: *b, name: node01}\n- {name: node03}\n"
    )
    assert "name: node01, resources: {slots: 8, gpus: 4}" in repo.look("--dry-run").out
