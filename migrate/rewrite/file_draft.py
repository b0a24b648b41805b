"""Drafting changes to the records of hosts or resources, wherever and however a file has them."""

from functools import cached_property

from migrate.cluster.records import Record
from migrate.cluster.spelling import Quotes, spell_name
from migrate.text.edits import Change
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.comments import comment_texts
from migrate.yamltext.drafts import Content, Draft, DraftItem, Form, form_of, revise
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import NOTHING, Alias, Document, Mapping, Node, resolve
from migrate.yamltext.patcher import edits_for
from migrate.yamltext.paths import Keys, Path, follow
from migrate.yamltext.removal import pair_extent
from migrate.yamltext.scalars import verbatim

MERGE_KEY = verbatim(mappings.MERGE)


class FileDraft:
    """Collects the new content of records, and turns it into a change of the file.

    A replaced record that has an anchor keeps it, and the records that merge it go on doing so.
    The caller must therefore ask for each record's `changed_parents`, and override in that record
    whatever it should not inherit from them.
    """

    def __init__(self, document: Document, records: list[Record]) -> None:
        self.document = document
        self.records = records
        # These three are by the path of a collection.
        self._drafts: dict[Path, Draft] = {}
        self._value_indexes: dict[Path, dict[str, int]] = {}  # by key
        self._inherited_records: dict[Path, dict[str, list[DraftItem]]] = {}  # by name

        self._changed_anchors: set[Node] = set()
        self._tracking_aliases: set[Alias] = set()  # which follow their target through its change

    def collection(self, path: Path) -> Draft:
        """The draft of the collection at a path. It is part of the drafts of those around it."""
        draft = self._drafts.get(path)
        if draft is None:
            draft = revise(self.document, follow(self.document.root, path))
            self._drafts[path] = draft
            if path:
                self._attach(path[:-1], path[-1], draft)
        return draft

    def _attach(self, parent_path: Path, step: str | int, draft: Draft) -> None:
        parent = self.collection(parent_path)
        if isinstance(step, int):
            parent.replaced[step] = draft
            return
        if parent_path not in self._value_indexes:
            keys = parent.origin.children[::2]
            self._value_indexes[parent_path] = {key.value: 2 * n + 1 for n, key in enumerate(keys)}
        index = self._value_indexes[parent_path].get(step)
        if index is None:  # the parent inherits this key, and now overrides it
            parent.added.append(DraftItem(mappings.key_of(parent.origin, plain(step)), draft))
        else:
            parent.replaced[index] = draft

    def open(self, record: Record) -> Draft:
        """The record as a mapping that can take more fields."""
        node = record.node
        mapping = resolve(node)
        if type(mapping) is Mapping and (node is mapping or not self.document.has_merge_keys):
            return revise(self.document, mapping)
        form = _form_inside(self.collection(record.path))
        if type(mapping) is Mapping:  # `node02: *base` becomes `<<: *base`
            return Draft(True, form, [DraftItem(MERGE_KEY, node)])
        if node.is_null():
            return Draft(True, form, [])
        return Draft(True, form, [DraftItem(self._name_key, node)])  # a bare name in a list

    @cached_property
    def _name_key(self) -> Content:
        for record in self.records:
            if record.name_field:
                return mappings.key_of(record.node, record.name_field)
        return spell_name("name", self.document.is_json)

    def changed_parents(self, record: Record) -> list[Alias]:
        """The aliases by which this record merges records that have been replaced."""
        if not (self._changed_anchors and self.document.has_merge_keys):
            return []
        aliases = [parent for parent in record.parents if type(parent) is Alias]
        return [alias for alias in aliases if alias.target in self._changed_anchors]

    def replace(self, record: Record, draft: Draft) -> None:
        if record.position is None:
            self.replace_by_several(record, [DraftItem(None, draft)])
        else:
            self._note_change(record)
            self.collection(record.path).replaced[record.position] = draft

    def replace_by_several(self, record: Record, items: list[DraftItem]) -> None:
        """Put these records in one's place. If the first has no key, it takes the old one."""
        self._note_change(record)
        collection = self.collection(record.path)
        first, *others = items
        if record.position is None:  # the collection has this record through `<<`
            named = DraftItem(first.key or record.name_node, first.value)
            self._inherited_records.setdefault(record.path, {})[record.name] = [named, *others]
            return
        if first.value is not record.node:
            collection.replaced[record.position] = first.value
        if first.key:
            collection.replaced[record.position - 1] = first.key
        if others:
            collection.inserted[record.position] = others

    def _note_change(self, record: Record) -> None:
        if self._changed_anchors:
            self._tracking_aliases.update(self.changed_parents(record))
        if record.node.anchor:
            self._changed_anchors.add(record.node)

    def change(self, formatting: Formatting) -> Change | None:
        for path, records in self._inherited_records.items():
            write_out_merge(self.document, self.collection(path), records)
        if not self._drafts:
            return None
        edits = edits_for(self.document, self._drafts[()], formatting, self._tracking_aliases)
        return Change(self.document, edits)


class RecordDraft:
    """A host's record, in which a block of values can be set under nested keys."""

    __slots__ = ("_default_fields", "_document", "_nested", "_quotes", "draft", "record")

    def __init__(
        self, file: FileDraft, record: Record, default_fields: Fields, quotes: Quotes
    ) -> None:
        self.record = record
        self.draft = file.open(record)
        self._document = file.document
        self._default_fields = default_fields
        self._quotes = quotes
        self._nested: dict[Keys, Draft] = {}  # by plain path, as two keys may share a parent

    def set_block(self, spelled_path: Keys, plain_path: Keys, block: Content) -> None:
        """Set the block at a path such as `resources.custom`, opening each mapping on the way."""
        parent = self.draft
        node = self.record.node
        fields = self.record.fields
        for depth, field in enumerate(plain_path):
            key: Content
            if field in fields:
                key = mappings.key_of(node, field)  # only this spelling overrides an inherited key
            else:
                key = self._quotes.spell_key(spelled_path[depth])
            if depth == len(plain_path) - 1:
                set_field(parent, field, key, block)
                return

            existing = fields.get(field)
            if existing is None and depth == 0:
                existing = self._default_fields.get(field)
            node = resolve(existing or NOTHING)
            fields = mappings.peek(node)
            parent = self._open_nested(parent, plain_path[: depth + 1], key, node)

    def _open_nested(self, parent: Draft, path: Keys, key: Content, existing: Node) -> Draft:
        if path not in self._nested:
            if isinstance(existing, Mapping):
                self._nested[path] = revise(self._document, existing)
            else:
                self._nested[path] = Draft(True, _form_inside(parent), [])
            set_field(parent, path[-1], key, self._nested[path])
        return self._nested[path]


def _form_inside(parent: Draft) -> Form:
    """The form of a new mapping. Nothing inside brackets can be a block."""
    return Form.BLOCK if parent.form is Form.BLOCK else Form.FLOW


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
    """Replace `<<` by the pairs that it gives. That is the only way to drop an inherited key.

    `changes` has what to write in place of some of those pairs, by their key.
    """
    mapping = draft.origin
    index = mappings.own_index(mapping, mappings.MERGE)
    assert index
    own_keys = {key.value for key in mapping.children[::2]}
    items = []
    for name, (key, value) in mappings.pairs(mapping).items():
        if name not in own_keys:
            items += changes.get(name, [DraftItem(key, value)])

    if items:
        first, *others = items
        assert first.key
        draft.replaced[index - 1] = first.key
        draft.replaced[index] = first.value
        if others:
            draft.inserted[index] = others
    elif draft.removed is None and in_place:
        draft.removed = index
        draft.remarks += tuple(comment_texts(document, *pair_extent(document, mapping, index)))
    else:  # a draft can remove only one pair, so this one becomes `<<: {}`
        draft.replaced[index] = Draft(True, Form.FLOW, [])


def merging(document: Document, anchored: Node, items: list[DraftItem]) -> Draft:
    """A new mapping that merges an anchored one, and adds these items to it."""
    alias = Alias(anchored.end, anchored.end, anchored, anchored)
    return Draft(True, form_of(document, anchored), [DraftItem(MERGE_KEY, alias), *items])
