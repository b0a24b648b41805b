"""What people really do to files gets a place, a cause and a way out, and nothing is written."""

import pytest
from support.repo import HOSTS, RESOURCES

MISTAKES = {
    "a tab": ("hosts", HOSTS.replace("      slots", "\tslots", 1), "4:1", "a tab"),
    "a no-break indent": (
        "hosts",
        HOSTS.replace("  - name: node03", "\xa0\xa0- name: node03"),
        "8:1",
        "no-break",
    ),
    "a no-break space after a colon": (
        "hosts",
        HOSTS.replace("slots: 8", "slots:\xa08", 1),
        "4:13",
        "no-break",
    ),
    "an invisible end": (
        "resources",
        RESOURCES.replace("value: 4", "value: 4\u200b"),
        "7:17",
        "invisible",
    ),
    "a merge conflict": (
        "hosts",
        HOSTS + "<<<<<<< HEAD\n  - name: a\n=======\n>>>>>>> x\n",
        "9:1",
        "merge conflict",
    ),
    "a code fence": ("resources", f"```yaml\n{RESOURCES}```\n", "1:1", "code fence"),
    "two documents": ("hosts", f"{HOSTS}---\n{HOSTS}", "9:1", "second YAML document"),
    "only comments": ("hosts", "# none yet\n", "1:1", "no hosts"),
    "a control character": ("hosts", HOSTS.replace("node02", "é\x1b"), "5:12", "control character"),
    "Latin-1": ("hosts", HOSTS.replace("node02", "nöde").encode("latin-1"), "5:12", "not UTF-8"),
    "UTF-16": ("resources", RESOURCES.encode("utf-16-le"), "1:2", "not UTF-8"),
    "an unquoted range": (
        "resources",
        RESOURCES.replace("[node01]", "[node[01-02]]"),
        "8:20",
        "needs quotes",
    ),
    "a backward range": ("hosts", HOSTS.replace("node02", "n[9-1]"), "5:11", "9 is above 1"),
    "an open range": ("hosts", HOSTS.replace("node02", "n[1-9"), "5:11", "do not pair up"),
    "ranges that overlap": (
        "hosts",
        HOSTS.replace("node02", "node[02-04]"),
        "8:11",
        "node03 appears twice",
    ),
    "a host with no name": ("hosts", HOSTS + "  - model: epyc\n", "9:5", "has no name"),
    "no hosts to be seen": ("hosts", "version: 2\nports: [22]\n", "1:1", "--hosts-at"),
    "an empty name": ("hosts", 'hosts:\n  "": {}\n', "2:3", "this name is empty"),
    "a line separator": ("resources", RESOURCES + "\u2028", "11:1", "line separator"),
    "a resource twice in tokens": ("hosts", HOSTS + "    resources: [a=1, a=2]\n", "9:22", "twice"),
    "a resource twice": (
        "resources",
        RESOURCES + "  - name: gpus\n",
        "11:11",
        "gpus appears twice",
    ),
    "a key in two cases": (
        "resources",
        RESOURCES + "    ResourceMap: []\n",
        "11:5",
        "appears twice",
    ),
    "a map that is no list": (
        "resources",
        "gpus:\n  resourcemap: {value: 4}\n",
        "2:16",
        "not a list",
    ),
    "a map in no resource": (
        "resources",
        "resources: []\nresourcemap:\n- {location: a}\n",
        "2:1",
        "belongs to no resource",
    ),
    "a map that is indented too far": (
        "resources",
        "gpus:\n  type: Numeric\n  limits:\n    resourcemap:\n    - {location: a}\n",
        "4:5",
        "belongs to no resource",
    ),
}


@pytest.mark.parametrize("mode", ["", "--check"])
@pytest.mark.parametrize(("name", "text", "place", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named(repo, mode, name, text, place, cause):
    result = repo.write({name: text}).look(mode, 2)
    assert result.out == ""
    assert f"{name}.yaml:{place}: error" in result.err
    assert result.says(cause)
    assert result.says("help:")


def test_every_file_is_reported_in_one_run(repo):
    repo.write(
        hosts="a: [\n",
        resources="resourcemap: {\n",
        baseline="{",
        build="_UNMAPPED_BUT_VALID_ITEM_KEYS = (",
    )
    result = repo.look("", 2)
    for name in ("hosts.yaml:", "resources.yaml:", "build.py:", "baseline.json:"):
        assert name in result.err


@pytest.mark.parametrize(
    "prelude",
    [
        "motd: Attention\xa0!\n# a\xa0comment\n",
        "a: 1\na: 2\n",
        "text: |\n \tindented\n",
        "url: [http://x, 12:30, 'a:b']\t# tabbed\n",
        "odd: [a?b, &x.y 1, *x.y]\n",
        "%YAML 1.2\n---\n",
        'line: "a\u2028b"\n? [complex]\n: key\n',
    ],
)
def test_odd_but_valid_yaml_is_left_as_it_is(repo, prelude):
    plain = repo.copy(repo.root.with_name("plain"))
    plain.run()
    repo.write(hosts=prelude + HOSTS).run()
    assert repo.read("hosts") == prelude + plain.read("hosts")


def test_mixed_and_old_line_ends_are_tracked(repo):
    repo.write(hosts=HOSTS.replace("\n", "\r\n", 4), resources=RESOURCES.replace("\n", "\r")).run()
    assert "slots: 8\r\n      gpus: 4\r\n  - name: node02\n" in repo.read("hosts")
    assert repo.read("hosts").endswith("node03\n    resources:\n      gpus: 2\n")
    assert repo.read("resources").endswith("  - name: gpus\r    type: Numeric\r")


def test_an_unclear_server_flag_stops_only_a_map_that_depends_on_it(repo):
    repo.write(hosts=HOSTS + "    server: flase\n").look("--dry-run")
    repo.replace("resources", "[node03]", "[default]")
    assert repo.look("", 1).says("server: flase")
