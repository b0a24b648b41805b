"""Finding the collections of hosts."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from migrate import vocabulary
from migrate.cluster.groups import names_in
from migrate.cluster.model import KEYWORDS, Evidence, Located
from migrate.cluster.ranges import first_label, stem
from migrate.cluster.records import has_fields, is_template, name_field, records_in
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.value_blocks import BlockReader
from migrate.cluster.values import BareName
from migrate.repository.schema import SchemaField
from migrate.vocabulary import is_host_list, plain, says_limit
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, children_of, follow, last_key, matching, walk

WAYS_OUT = "Give the path to the hosts with --hosts-at, as in `--hosts-at 'racks.*.machines'`"


class Clues:
    """What other files tell of hosts.yaml. `tolerated` are hosts' keys in any allow-list."""

    def __init__(
        self,
        document: Document,
        resources: ResourcesFile,
        ignored: Iterable[str],
        schema: list[SchemaField],
        tolerated: Set[str] | None,
    ) -> None:
        self.document = document
        self.resources = resources
        self.reader = BlockReader(document, resources.types)
        self.maps = list(resources.mapped.values())
        self.ignored = frozenset(map(plain, ignored))
        self.schema = schema
        self.tolerated = tolerated

    @cached_property
    def _named(self) -> set[str]:
        names = {name for each in self.maps for entry in each.entries for name in entry.location}
        return {first_label(name) for name in names if "[" not in name} - KEYWORDS

    @cached_property
    def _named_stems(self) -> set[str]:
        return set(map(stem, self._named))

    def is_named(self, name: str) -> bool:
        """Whether a map names this host, or for a range one that is named like its hosts."""
        return stem(name) in self._named_stems if "[" in name else first_label(name) in self._named

    def is_like_host(self, record: Node) -> bool:
        """Whether a record shows by its content that it is a host."""
        has_address = not {"hostname", "fqdn"}.isdisjoint(mappings.peek(record))
        return has_address or self.holds_values(record)

    def holds_values(self, record: Node) -> bool:
        """Whether one of this record's fields gives a value to a declared resource."""
        return any(
            name in self.reader.declared and type(value) is not BareName
            for key, field in mappings.peek(record).items()
            if not says_limit(key) and (not field.value or "=" in field.value)
            for name, value in self.reader.peek(field).values.items()
        )


def find_hosts(clues: Clues, pattern: str | None) -> Located:
    document, root = clues.document, clues.document.root
    if pattern:
        if paths := matching(root, pattern):
            return Located(paths, Evidence.OPTION)
        message = f"--hosts-at {shown(pattern)} leads to no list or mapping in this file"
        remedy = "Write the keys from the top with dots between, and * for any key or item."
        raise document.stop("usage", 0, message, remedy)
    if type(root) is Mapping and "hosts" not in clues.ignored:
        keys = [key for key in root.children[::2] if plain(key.value) in ("hosts", "defaults")]
        mappings.refuse_duplicates(document, keys, any_case=True)
        for name, node in children_of(root):
            if plain(str(name)) == "hosts":
                return Located(_opened(clues, (name,), node), Evidence.NAME)
    under_keys = dict(_under_host_keys(clues, (), root))
    with_records = [path for path, node in under_keys.items() if records_in(node)]
    if with_records:
        # Beside records, a list of bare names is a group's members, unless it stands as they do.
        places = {(len(path), last_key(path)) for path in with_records}
        paths = [path for path in under_keys if (len(path), last_key(path)) in places]
        return Located(paths, Evidence.NAME)
    if located := _by_content(clues):
        return located
    usual = [path for path in under_keys if last_key(path) in vocabulary.HOST_LISTS]
    if paths := usual or list(under_keys):
        return Located(paths, Evidence.NAME)
    if type(root) is Mapping and root.children and not records_in(root, among_others=True):
        message = "nothing shows where the hosts are in this file"
        raise document.stop("layout", root.start, message, WAYS_OUT + ".")
    return Located(_opened(clues, (), root), Evidence.RECORDS)


def _is_aside(clues: Clues, path: Path, node: Node) -> bool:
    key = last_key(path)
    return (
        key in vocabulary.NO_HOST_LISTS
        or key in clues.ignored
        or bool(path and is_template(str(path[-1]), node, False))
    )


def _entries(clues: Clues, node: Node) -> list[tuple[str | int, Node]]:
    return [(step, each) for step, each in children_of(node) if not _is_aside(clues, (step,), each)]


def _under_host_keys(clues: Clues, start: Path, root: Node) -> Iterator[tuple[Path, Node]]:
    """Every collection under a key such as `hosts` or `nodes`, at any depth."""
    found: set[Path] = set()

    def is_closed(path: Path, node: Node) -> bool:
        return path in found or _is_aside(clues, path, node)

    for path, node in walk(root, is_closed, start):
        if path == start or not isinstance(resolve(node), Collection) or is_closed(path, node):
            continue
        key = last_key(path)
        if key == "items":  # as in `kind: HostList`
            key = plain(
                mappings.peek(follow(clues.document.root, path[:-1])).get("kind", node).value
            )
        if not is_host_list(key) or not vocabulary.MEMBER_LISTS.isdisjoint(mappings.peek(node)):
            continue  # a group may be called `gpu_nodes`
        if type(resolve(node)) is Sequence or records_in(node) or _are_groups(clues, node):
            found.add(path)
            yield from (
                (each, follow(clues.document.root, each)) for each in _opened(clues, path, node)
            )


def _opened(clues: Clues, path: Path, written: Node) -> list[Path]:
    """The collection itself, or the collections inside it if its entries are racks or groups."""
    if _is_plainly_hosts(written):
        return [path]
    entries = [((*path, step), entry) for step, entry in _entries(clues, written)]
    if entries and all(_lists_members(clues, entry) for _, entry in entries):
        found = [at for start, entry in entries for at, _ in _under_host_keys(clues, start, entry)]
        found += [
            (*start, step)
            for start, entry in entries
            for step, members in children_of(entry)
            if plain(str(step)) == "members" and isinstance(resolve(members), Collection)
        ]
        return found or [path]
    if _are_groups(clues, written):
        return [at for start, entry in entries for at in _opened(clues, start, entry)]
    return [path]


def _is_plainly_hosts(written: Node) -> bool:
    """Whether the last item of a list settles it, as it nearly always does."""
    node = resolve(written)
    fields = mappings.peek(node.children[-1]) if type(node) is Sequence and node.children else {}
    return bool(name_field(fields, "hosts")) and vocabulary.MEMBER_LISTS.isdisjoint(fields)


def _lists_members(clues: Clues, record: Node) -> bool:
    """Whether this is a rack or a group. A host's `nodes: [0, 1]` are no members."""
    fields = mappings.peek(record)
    return any(
        isinstance(resolve(fields[key]), Collection)
        and (records_in(fields[key]) or not clues.holds_values(record))
        and not any(name.isdigit() for name in names_in(fields[key]))
        for key in vocabulary.MEMBER_LISTS.intersection(fields)
    )


def _are_groups(clues: Clues, written: Node) -> bool:
    """Whether each entry of this collection is itself a collection of hosts."""
    node = resolve(written)
    if type(node) is Sequence:  # `- node01: {...}`
        return bool(node.children) and all(_is_one_record(item) for item in node.children)
    entries = [resolve(entry) for _, entry in _entries(clues, node)]
    if not entries or not all(isinstance(entry, Collection) for entry in entries):
        return False
    if all(type(entry) is Sequence for entry in entries):
        names = [name for entry in entries for name in names_in(entry)]
        is_values = any(name.partition("=")[0] in clues.reader.declared for name in names)
        return not is_values and (any(map(records_in, entries)) or any(map(clues.is_named, names)))
    if not all(map(records_in, entries)):
        return False
    inside = [pair for entry in entries for pair in records_in(entry).items()]
    if any(clues.is_named(name) and name not in clues.reader.declared for name, _ in inside):
        return True
    are_numbered = all(any(map(str.isdigit, name)) for name, _ in inside)
    return are_numbered and any(clues.holds_values(record) for _, record in inside)


def _is_one_record(item: Node) -> bool:
    node = resolve(item)
    if type(node) is not Mapping or len(node.children) != 2:
        return False
    key, value = node.children
    is_field = plain(key.value) in (*vocabulary.HOST_NAME_FIELDS, *vocabulary.MEMBER_LISTS)
    return not is_field and key.value != mappings.MERGE and has_fields(value)


def _by_content(clues: Clues) -> Located | None:
    """The collections with the hosts that the maps name, else the only one that is like hosts."""
    named: list[Path] = []
    likely: list[Path] = []
    bare: list[Path] = []

    def is_closed(path: Path, node: Node) -> bool:
        return path in named[-1:] or _is_aside(clues, path, node) or "group" in last_key(path)

    for path, node in walk(clues.document.root, is_closed):
        if _is_aside(clues, path, node) or not isinstance(resolve(node), Collection):
            continue
        records = {
            name: record
            for name, record in records_in(node, among_others=not path).items()
            if vocabulary.MEMBER_LISTS.isdisjoint(mappings.peek(record))
        }
        if any(map(clues.is_named, records)):
            named.append(path)
        elif type(resolve(node)) is Sequence and not records:
            bare += [path] * any(map(clues.is_named, names_in(node)))
        elif path and "group" not in last_key(path):
            likely += [path] * any(clues.is_like_host(record) for record in records.values())
    if named:
        paths = [
            at for path in named for at in _opened(clues, path, follow(clues.document.root, path))
        ]
        return Located(paths, Evidence.MAPS)
    is_host_at_top = any(
        clues.is_like_host(record) and not record.is_null()
        for name, record in records_in(clues.document.root, among_others=True).items()
        if not _is_aside(clues, (name,), record) and not records_in(record)
    )
    if len(likely) == 1 and not is_host_at_top:
        return Located(likely, Evidence.RECORDS)
    is_membership = any(last_key(path) in vocabulary.MEMBER_LISTS for path in bare)
    return Located(bare, Evidence.MAPS) if bare and not (is_membership or is_host_at_top) else None
