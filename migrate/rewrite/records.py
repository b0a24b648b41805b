"""Drafting changes to records, wherever and however a file has them."""

from functools import cached_property

from migrate.cluster.records import Record, Section
from migrate.cluster.spelling import spell_name
from migrate.text.edits import Change
from migrate.yamltext import mappings
from migrate.yamltext.comments import comments_in
from migrate.yamltext.drafts import Content, Draft, Form, Item, form_of, revise
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.nodes import Alias, Document, Mapping, Node, is_null, resolve
from migrate.yamltext.patcher import edits_for
from migrate.yamltext.removal import pair_extent
from migrate.yamltext.scalars import verbatim

MERGE_KEY = verbatim(mappings.MERGE)


class SectionDraft:
    """Collects the new content of records, and turns it into a change of the file."""

    def __init__(self, document: Document, section: Section) -> None:
        assert section.node
        self.document = document
        self.section = section
        self.body = revise(document, section.node)
        self.tracking_aliases: set[Alias] = set()
        self._merged_in: dict[str, list[Item]] = {}
        self._changed: set[Node] = set()

    def open(self, record: Record) -> Draft:
        """The record as a mapping that can take more fields."""
        node = record.node
        if type(node) is Mapping:
            return revise(self.document, node)
        form = Form.BLOCK if self.body.form is Form.BLOCK else Form.FLOW
        if type(resolve(node)) is Mapping:
            return Draft(True, form, [Item(MERGE_KEY, node)])
        if is_null(node):
            return Draft(True, form, [])
        return Draft(True, form, [Item(self._name_key, node)])

    @cached_property
    def _name_key(self) -> Content:
        for record in self.section.records:
            if record.name_field:
                return key_of(record.node, record.name_field)
        return spell_name("name", self.document.is_json)

    def changed_parents(self, record: Record) -> list[Alias]:
        """The record's aliases to records that were `put` before it."""
        if not (self._changed and self.document.aliases):
            return []
        aliases = (parent for parent in record.parents if type(parent) is Alias)
        return [alias for alias in aliases if alias.target in self._changed]

    def put(self, record: Record, parts: list[Item]) -> None:
        """Put one or more records in this one's place. A key of None keeps the record's own.

        Its merge keys go on naming the records that they named, so the caller must have overridden
        whatever those gained.
        """
        self.tracking_aliases.update(self.changed_parents(record))
        if record.node.anchor:
            self._changed.add(record.node)
        first = parts[0]
        if record.position is None:
            self._merged_in[record.name] = [
                Item(first.key or record.name_node, first.value),
                *parts[1:],
            ]
            return
        if first.value is not record.node:
            self.body.replaced[record.position] = first.value
        if first.key:
            self.body.replaced[record.position - 1] = first.key
        if len(parts) > 1:
            self.body.inserted[record.position] = parts[1:]

    def change(self, formatting: Formatting) -> Change | None:
        if self._merged_in:
            write_out_merge(self.document, self.body, self._merged_in)
        if not self.body.replaced:
            return None
        root = self.body
        if self.section.key:
            assert type(self.document.root) is Mapping
            root = revise(self.document, self.document.root)
            key = key_of(self.document.root, self.section.key)
            set_field(root, self.section.key, key, self.body)
        return Change(
            self.document.source, edits_for(self.document, root, formatting, self.tracking_aliases)
        )


def key_of(node: Node, field: str) -> Node:
    """A field's key as the mapping, or one that it merges, spells it."""
    mapping = resolve(node)
    assert type(mapping) is Mapping
    return next(key for name, (key, _) in mappings.pairs(mapping).items() if name.lower() == field)


def set_field(draft: Draft, field: str, key: Content, value: Content) -> None:
    """Replace the mapping's own value for a field, or add one, which overrides an inherited one."""
    index = mappings.own_index(draft.origin, field) if type(draft.origin) is Mapping else None
    if index is None:
        draft.added.append(Item(key, value))
    else:
        draft.replaced[index] = value


def write_out_merge(
    document: Document, draft: Draft, changes: dict[str, list[Item]], in_place: bool = True
) -> None:
    """Replace `<<` by the pairs that it gives, since no override can take an inherited key away."""
    mapping = draft.origin
    assert type(mapping) is Mapping
    index = mappings.own_index(mapping, mappings.MERGE)
    assert index
    own = {key.value for key in mapping.children[::2]}
    items = [
        item
        for name, (key, value) in mappings.pairs(mapping).items()
        if name not in own
        for item in changes.get(name, [Item(key, value)])
    ]
    if items:
        assert items[0].key
        draft.replaced[index - 1], draft.replaced[index] = items[0].key, items[0].value
        if items[1:]:
            draft.inserted[index] = items[1:]
    elif draft.removed is None and in_place:
        draft.removed = index
        comments = comments_in(document, *pair_extent(document, mapping, index))
        draft.remarks += tuple(comment.text for comment in comments)
    else:
        draft.replaced[index] = Draft(True, Form.FLOW, [])


def merging(document: Document, anchored: Mapping, items: list[Item]) -> Draft:
    """A new mapping that merges an anchored one and adds to it."""
    alias = Alias(anchored.end, anchored.end, anchored, anchored)
    return Draft(True, form_of(document, anchored), [Item(MERGE_KEY, alias), *items])
