"""Drafting changes to records, wherever and however a file has them."""

from functools import cached_property

from migrate.cluster.records import Record
from migrate.cluster.spelling import spell_name
from migrate.text.edits import Change
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.comments import comment_texts
from migrate.yamltext.drafts import Content, Draft, DraftItem, Form, form_of, revise
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.nodes import Alias, Document, Mapping, Node, resolve
from migrate.yamltext.patcher import edits_for
from migrate.yamltext.paths import Path, follow
from migrate.yamltext.removal import pair_extent
from migrate.yamltext.scalars import verbatim

MERGE_KEY = verbatim(mappings.MERGE)


class FileDraft:
    """Collects the new content of records, and turns it into a change of the file."""

    def __init__(self, document: Document, records: list[Record]) -> None:
        self.document = document
        self.records = records
        self.tracking_aliases: set[Alias] = set()
        self._drafts: dict[Path, Draft] = {}
        self._positions: dict[Path, dict[str, int]] = {}
        self._merged_in: dict[Path, dict[str, list[DraftItem]]] = {}
        self._changed: set[Node] = set()

    def collection(self, path: Path) -> Draft:
        """The draft of the collection at a path, which joins the drafts of those around it."""
        draft = self._drafts.get(path)
        if draft is None:
            draft = self._drafts[path] = revise(self.document, follow(self.document.root, path))
            if path:
                self._join(path[:-1], path[-1], draft)
        return draft

    def _join(self, path: Path, step: str | int, draft: Draft) -> None:
        parent = self.collection(path)
        if path not in self._positions and parent.is_mapping:
            keys = enumerate(parent.origin.children[::2])
            self._positions[path] = {key.value: 2 * number + 1 for number, key in keys}
        index = step if isinstance(step, int) else self._positions[path].get(step)
        if index is None:  # inherited, and so overridden
            parent.added.append(DraftItem(mappings.key_of(parent.origin, plain(str(step))), draft))
        else:
            parent.replaced[index] = draft

    def open(self, record: Record) -> Draft:
        """The record as a mapping that can take more fields."""
        node, mapping = record.node, resolve(record.node)
        if type(mapping) is Mapping and (node is mapping or not self.document.has_merge_keys):
            return revise(self.document, mapping)
        form = Form.BLOCK if self.collection(record.path).form is Form.BLOCK else Form.FLOW
        if type(mapping) is Mapping:
            return Draft(True, form, [DraftItem(MERGE_KEY, node)])
        return Draft(True, form, [] if node.is_null() else [DraftItem(self._name_key, node)])

    @cached_property
    def _name_key(self) -> Content:
        for record in self.records:
            if record.name_field:
                return mappings.key_of(record.node, record.name_field)
        return spell_name("name", self.document.is_json)

    def changed_parents(self, record: Record) -> list[Alias]:
        """The aliases by which the record merges records that were `put` before it."""
        if not (self._changed and self.document.has_merge_keys):
            return []
        aliases = (parent for parent in record.parents if type(parent) is Alias)
        return [alias for alias in aliases if alias.target in self._changed]

    def put(self, record: Record, parts: list[DraftItem]) -> None:
        """Put one or more records in this one's place. A key of None keeps the record's own.

        Its merge keys go on naming the records that they named, so the caller must have overridden
        whatever those gained.
        """
        self.tracking_aliases.update(self.changed_parents(record))
        if record.node.anchor:
            self._changed.add(record.node)
        body, first = self.collection(record.path), parts[0]
        if record.position is None:
            merged_in = self._merged_in.setdefault(record.path, {})
            merged_in[record.name] = [
                DraftItem(first.key or record.name_node, first.value),
                *parts[1:],
            ]
            return
        if first.value is not record.node:
            body.replaced[record.position] = first.value
        if first.key:
            body.replaced[record.position - 1] = first.key
        if len(parts) > 1:
            body.inserted[record.position] = parts[1:]

    def change(self, formatting: Formatting) -> Change | None:
        for path, records in self._merged_in.items():
            write_out_merge(self.document, self.collection(path), records)
        if not self._drafts:
            return None
        edits = edits_for(self.document, self._drafts[()], formatting, self.tracking_aliases)
        return Change(self.document, edits)


def set_field(draft: Draft, field: str, key: Content, value: Content) -> None:
    """Replace the mapping's own value for a field, or add one, which overrides an inherited one."""
    index = mappings.own_index(draft.origin, field)
    if index is None:
        draft.added.append(DraftItem(key, value))
    else:
        draft.replaced[index] = value


def write_out_merge(
    document: Document, draft: Draft, changes: dict[str, list[DraftItem]], in_place: bool = True
) -> None:
    """Replace `<<` by the pairs that it gives, since no override can take an inherited key away."""
    mapping = draft.origin
    index = mappings.own_index(mapping, mappings.MERGE)
    assert index
    own = {key.value for key in mapping.children[::2]}
    items = [
        item
        for name, (key, value) in mappings.pairs(mapping).items()
        if name not in own
        for item in changes.get(name, [DraftItem(key, value)])
    ]
    if items:
        assert items[0].key
        draft.replaced[index - 1], draft.replaced[index] = items[0].key, items[0].value
        if items[1:]:
            draft.inserted[index] = items[1:]
    elif draft.removed is None and in_place:
        draft.removed = index
        draft.remarks += tuple(comment_texts(document, *pair_extent(document, mapping, index)))
    else:
        draft.replaced[index] = Draft(True, Form.FLOW, [])


def merging(document: Document, anchored: Node, items: list[DraftItem]) -> Draft:
    """A new mapping that merges an anchored one and adds to it."""
    alias = Alias(anchored.end, anchored.end, anchored, anchored)
    return Draft(True, form_of(document, anchored), [DraftItem(MERGE_KEY, alias), *items])
