"""Finding the places in hosts.yaml that may stand for hosts in other files.

    include: gpu.yaml                          # a key such as `include`
    nodes_dir: nodes.d                         # a key for a path to hosts
    more: {file: gpu.yaml, optional: true}     # any key that names a YAML file
    hosts:
      - !include rack2.yaml                    # a tag
      - name: "{{ item }}"                     # a template

The tool reads one file, so `default` would miss such hosts.
"""

import re
from collections.abc import Iterator

from migrate.cluster.groups import outside_hosts
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.roster import Roster
from migrate.cluster.value_blocks import TEMPLATE, hidden_parents
from migrate.findings import Finding
from migrate.vocabulary import PATH_TO_HOSTS, PROSE, plain
from migrate.wording import option
from migrate.yamltext.nodes import Node, resolve
from migrate.yamltext.paths import Path, children_of, follow, last_key

_MESSAGE = "this may bring in hosts from another file, which the tool cannot see"
_REMEDY = "write those hosts into this file, or name each host in the map, or use `--skip`."


def find_includes(file: HostsFile) -> list[Finding]:
    """A finding for each place that may stand for hosts which are not in this file."""
    roster = file.roster
    keys = dict(_references(file))
    places = [*keys, *_tags_among_hosts(file), *_tags_beside_groups(file), *_templates(roster)]
    findings = []
    for node in dict.fromkeys(places):
        if key := keys.get(node):
            ignoring = option("--ignore-key", key)
            remedy = f"If it brings in no hosts, say so with `{ignoring}`. Otherwise {_REMEDY}"
        else:
            remedy = f"Either {_REMEDY}"
        findings.append(file.document.finding("layout", node.start, _MESSAGE, remedy))
    return findings


def _references(file: HostsFile) -> Iterator[tuple[Node, str]]:
    """The fields that name another file, at the top or on the way to the hosts, with their keys."""
    roster = file.roster
    ways = roster.ways()
    host_collections = {section.path for section in roster.sections if section.path}
    for way in sorted(ways - host_collections, key=str):
        for step, node in children_of(follow(roster.document.root, way)):
            path = (*way, step)
            key = last_key(path)
            if path in ways or key in file.layout.ignored or key in PROSE:
                continue
            if file.reader.is_reference(key, node) or re.search(PATH_TO_HOSTS, key):
                yield node, key


def _tags_among_hosts(file: HostsFile) -> Iterator[Node]:
    for section in file.roster.sections:
        for name, node in section.rest.items():
            if node.value and node.has_local_tag() and plain(name) not in file.layout.ignored:
                yield node
        if section.node:
            yield from hidden_parents(section.node)


def _tags_beside_groups(file: HostsFile) -> Iterator[Node]:
    """An `!include` beside a rack or a group of hosts, which is likely to be another one."""
    above_groups: set[Path] = set()
    for section in file.roster.sections:
        above_groups.update(section.path[:end] for end in range(len(section.path) - 1))
    if not above_groups or "!" not in file.document.text:
        return
    for path, node in outside_hosts(file.roster, file.layout.ignored):
        tag = resolve(node).tag or ""
        if path[:-1] in above_groups and node.value and "include" in tag.lower():
            yield node


def _templates(roster: Roster) -> list[Node]:
    if not TEMPLATE.search(roster.document.text):
        return []
    return [record.name_node for record in roster.records if TEMPLATE.search(record.name)]
