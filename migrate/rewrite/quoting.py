"""Learning which quotes hosts.yaml uses, so that new text can have the same.

- name: node01
  resources:
    os: '9.4'        9.4 needs quotes, so this shows only which mark the file prefers
    site: 'east'     east needs none, so this shows that the file quotes all such text
    shm: 64G         sizes are not quoted, and neither are the names of resources
"""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.spelling import Quotes
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import TokenValue
from migrate.vocabulary import NUMERIC
from migrate.yamltext.nodes import Node, Scalar, resolve
from migrate.yamltext.scalars import spell_text

_SAMPLE_SIZE = 40
_MARKS = ("'", '"')
_T = TypeVar("_T")


def learn_quotes(file: HostsFile) -> Quotes:
    """The habits of the hosts' values. Where those show none, the hosts' other fields decide."""
    if file.document.is_json:
        return Quotes(needed='"', text='"', size='"', name='"', key='"')

    texts: list[Node] = []
    numbers: list[Node] = []
    names: list[Node] = []
    for block in _sample_of_blocks(file):
        names += _names_in(block)
        for name, node in block.values.items():
            if file.reader.declared.get(name) == NUMERIC:
                numbers.append(node)
            else:
                texts.append(node)

    keys: list[Node] = []
    fields: list[Node] = []
    for record in _spread_sample(file.roster.records):
        keys += resolve(record.node).children[::2]
        fields += [record.name_node, *record.fields.values()]
    keys_quote = _optional_quote(keys) or ""

    text_quote = _optional_quote(texts)
    if text_quote is None:
        # Plain fields are too usual to be a habit, so they take no quotes away from a value.
        text_quote = _optional_quote(fields) or None
    size_quote = _optional_quote(numbers)  # a plain number is no text, so only sizes count
    name_quote = _optional_quote(names)
    if name_quote is None:
        name_quote = keys_quote
    needed = _usual_mark(texts + numbers) or _usual_mark(fields) or _mark_elsewhere(file)
    return Quotes(needed, text=text_quote, size=size_quote or "", name=name_quote, key=keys_quote)


def _spread_sample(items: Sequence[_T]) -> Sequence[_T]:
    return items[:: len(items) // _SAMPLE_SIZE + 1]


def _sample_of_blocks(file: HostsFile) -> list[ValueBlock]:
    """Some blocks from all over the file, and the first block that has each resource."""
    sample: list[ValueBlock] = []
    for column in file.columns.values():
        blocks = [block for block in filter(None, (column.default, *column.blocks)) if block.values]
        sample += _spread_sample(blocks)
        seen: set[str] = set()
        for block in blocks:
            if not seen.issuperset(block.values):
                seen.update(block.values)
                sample.append(block)
    return sample


def _names_in(block: ValueBlock) -> list[Node]:
    """Where a block names its resources: in its keys, its items, or the fields of its items."""
    nodes = list(block.node.children)
    for item in block.mapping_items():
        nodes += item.children
    return [node for node in nodes if node.value in block.values]


def _written_scalars(nodes: list[Node]) -> list[Node]:
    """The scalars among these nodes. The value of a token has no quotes of its own."""
    scalars = [node for node in map(resolve, nodes) if isinstance(node, Scalar)]
    return [node for node in scalars if not isinstance(node, TokenValue)]


def _optional_quote(nodes: list[Node]) -> str | None:
    """The usual mark, or "", on text that needs no quotes. None if there is no such text."""
    styles: Counter[str] = Counter()
    for node in _written_scalars(nodes):
        could_be_plain = spell_text(node.value).flow == node.value
        if could_be_plain and not node.is_block_text() and not node.tag:
            styles[node.style] += 1
    return _most_common(styles)


def _usual_mark(nodes: list[Node]) -> str | None:
    styles = [node.style for node in _written_scalars(nodes)]
    return _most_common(Counter(style for style in styles if style in _MARKS))


def _mark_elsewhere(file: HostsFile) -> str:
    """The usual mark among the file's first quoted scalars, or else a double quote."""
    document = file.document
    nodes = []
    for mark in _MARKS:
        offset = document.text.find(mark)
        for _ in range(_SAMPLE_SIZE):
            if offset < 0:
                break
            node = document.leaf_before(offset + 1)
            if node.start <= offset < node.end:  # and so not in a comment
                nodes.append(node)
            offset = document.text.find(mark, offset + 1)
    nodes.reverse()  # the first one wins a tie, and that should be the double quote
    return _usual_mark(nodes) or '"'


def _most_common(styles: Counter[str]) -> str | None:
    return max(styles, key=styles.__getitem__, default=None)
