"""The meaning proof: the new files say what the old ones said, plus exactly the planned values.

The proof never looks at the edits. It is given the new text, parsed again from scratch, and so it
sees what a YAML loader would see. Suppose that node01 is to gain `gpus: 4` here:

    - name: node01
      resources: &common {slots: 8}
    - name: node02
      resources: *common

An edit that adds the value between those braces looks right, but node02 gets it too. The proof
then stops the run, because node02 would not gain exactly the planned values.
"""

from collections import Counter
from collections.abc import Iterable

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.roster import Roster
from migrate.plan.decision import Decision
from migrate.proofs.failure import proof_failure
from migrate.proofs.host_values import HostRecords, prove_values
from migrate.vocabulary import MAP_KEY, plain
from migrate.wording import shown
from migrate.yamltext.comments import comment_parts, comment_texts
from migrate.yamltext.equality import Comparison
from migrate.yamltext.nodes import NOTHING, Document, Node, resolve


def prove_hosts(old: HostsFile, new: HostsFile, decisions: list[Decision]) -> None:
    """Stop unless the hosts gain exactly the planned values, and nothing else changes."""
    names, old_indexes = _hosts_and_record_indexes(old.roster)
    new_names, new_indexes = _hosts_and_record_indexes(new.roster)
    if names != new_names:
        raise proof_failure(old.document, 0, "the list of hosts would change")

    same_defaults = Comparison().same_fields(old.roster.default_fields, new.roster.default_fields)
    if not (same_defaults and _is_same_outside_records(old.roster, new.roster)):
        raise proof_failure(old.document, 0, "data outside the hosts would change")

    hosts = HostRecords(names, old_indexes, new_indexes)
    _prove_other_fields(old, new, hosts, decisions)
    for path in old.columns:
        prove_values(old, new, path, hosts, decisions)


def _hosts_and_record_indexes(roster: Roster) -> tuple[list[str], list[int]]:
    """Every host in the file's order, and beside that the index of each one's record."""
    names = []
    indexes = []
    for index, hosts_of_record in enumerate(roster.names):
        for name in hosts_of_record:
            names.append(name)
            indexes.append(index)
    return names, indexes


def _is_same_outside_records(old: Roster | ResourcesFile, new: Roster | ResourcesFile) -> bool:
    comparison = Comparison()
    paths = [section.path for section in old.sections]
    if not comparison.same_trees_except_at(old.document.root, new.document.root, paths):
        return False
    for before, after in zip(old.sections, new.sections, strict=True):
        # Templates and includes may stand between the records. They are compared in order and not
        # by position, because splitting a range of hosts moves everything below it.
        if not comparison.same_lists(list(before.rest.values()), list(after.rest.values())):
            return False
    return True


def _prove_other_fields(
    old: HostsFile, new: HostsFile, hosts: HostRecords, decisions: list[Decision]
) -> None:
    """Stop if a host's record changes anywhere but in its name and its values."""
    value_paths = [path for path in old.columns if path]
    values_are_nested = any(len(path) > 1 for path in value_paths)
    new_fields: set[str] = set()
    if () in old.columns:  # the values are fields of the host's record itself
        new_fields = {plain(decision.resource.name) for decision in decisions}

    comparison = Comparison()
    defaults = old.roster.default_fields
    # All the hosts of a range share one pair of records, which is compared once.
    record_pairs = dict.fromkeys(zip(hosts.old_indexes, hosts.new_indexes, strict=True))
    for old_index, new_index in record_pairs:
        before = old.roster.records[old_index]
        after = new.roster.records[new_index]
        expected = before.fields
        if values_are_nested:
            # To gain `capacity.resources`, a host may get its own copy of the default `capacity`.
            copied = {key: node for key, node in defaults.items() if key in after.fields}
            expected = copied | expected
        may_differ = {before.name_field, after.name_field}
        if new_fields:
            may_differ.update(new_fields - expected.keys())
        if not comparison.same_fields_except_at(expected, after.fields, value_paths, may_differ):
            problem = f"{shown(before.name)} would change"
            raise proof_failure(old.document, before.node.start, problem)


def prove_resources(old: ResourcesFile, new: ResourcesFile, decisions: list[Decision]) -> None:
    """Stop unless resources.yaml loses exactly the maps and entries that are planned to go."""
    old_names = [record.name for record in old.records]
    new_names = [record.name for record in new.records]
    if old_names != new_names:
        raise proof_failure(old.document, 0, "the list of resources would change")
    if not _is_same_outside_records(old, new):
        raise proof_failure(old.document, 0, "data outside the resources would change")

    comparison = Comparison()
    going = {each.resource.name for each in decisions if each.map_goes}
    staying = {each.resource.name: each.resource for each in decisions if not each.map_goes}
    for before, after in zip(old.records, new.records, strict=True):
        expected = dict(before.fields)
        found = dict(after.fields)
        keeps_entries = True
        if before.name in going:
            old_map = expected.pop(MAP_KEY)
            if before.name in staying:  # the map is split
                kept = _nodes_of(staying[before.name].entries, old_map)
                new_map = resolve(found.pop(MAP_KEY, NOTHING))
                keeps_entries = comparison.same_lists(kept, new_map.children)
        if not (keeps_entries and comparison.same_fields(expected, found)):
            problem = f"{shown(before.name)} would change"
            raise proof_failure(old.document, before.node.start, problem)


def _nodes_of(entries: list[Entry], whole_map: Node) -> list[Node]:
    offsets = {entry.offset for entry in entries}
    return [node for node in resolve(whole_map).children if node.start in offsets]


def prove_comments(hosts: tuple[Document, Document], resources: tuple[Document, Document]) -> None:
    """Stop if a comment is lost or doubled. Each argument is the old and the new document.

    A comment may move from resources.yaml to hosts.yaml. It may also leave resources.yaml if
    hosts.yaml has the same comment already.
    """
    old_hosts, new_hosts = hosts
    old_resources, new_resources = resources
    in_old_hosts = _count_comments(old_hosts)
    in_new_hosts = _count_comments(new_hosts)
    in_old_resources = _count_comments(old_resources)
    left_resources = in_old_resources - _count_comments(new_resources)
    arrived_in_hosts = in_new_hosts - in_old_hosts
    lost_on_the_way = [
        comment for comment in left_resources - arrived_in_hosts if comment not in in_old_hosts
    ]
    _refuse_comments(old_hosts, in_old_hosts - in_new_hosts, "lost")
    _refuse_comments(old_resources, lost_on_the_way, "lost")
    _refuse_comments(old_hosts, arrived_in_hosts - in_old_resources, "doubled")


def _count_comments(document: Document) -> Counter[str]:
    """How often each comment occurs. `# a  # b` counts as two, since edits join comments so."""
    comments = comment_texts(document, 0, len(document.text))
    return Counter(comment_parts("".join(comments)))


def _refuse_comments(document: Document, comments: Iterable[str], fate: str) -> None:
    """Stop at the first of these comments, if there is one."""
    comment = next(iter(comments), None)
    if comment is not None:
        offset = max(document.text.find(comment), 0)
        raise proof_failure(document, offset, f'the comment "# {comment}" would be {fate}')
