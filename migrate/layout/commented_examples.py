"""Learning the key and the style from a commented-out example, when no host has a value.

    hosts:
      - name: node01
        # resources:
        #   gpus: 2

The comment lines are uncommented and parsed as YAML. They give a value to a declared resource, so
they show the key `resources` and the `mapping` style. A comment may be out of date, which makes
this weaker evidence than hosts' values or the schema.
"""

import re
from collections.abc import Iterator
from collections.abc import Mapping as MappingOf
from itertools import islice
from textwrap import dedent
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster.records import name_field
from migrate.cluster.roster import Roster
from migrate.cluster.styles import ValueBlock
from migrate.cluster.value_blocks import BlockReader
from migrate.cluster.values import BareName
from migrate.findings import Stop
from migrate.layout.clues import Clues
from migrate.layout.host_collections import has_digit
from migrate.text.source import Source
from migrate.vocabulary import is_host_list, plain, says_resource
from migrate.yamltext import mappings
from migrate.yamltext.comments import comments_in
from migrate.yamltext.nodes import Document, Mapping, Node
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import Keys, Path, follow, walk

_STARTS_WITH_KEY = re.compile(r" *(?:- +)?[\w.-]+:(?: |\Z)")  # `key:` or `- key:`
_WORD = re.compile(r"[\w.-]+")

# These keep the search quick in a file with thousands of commented-out hosts.
_MOST_SNIPPETS = 50
_MOST_LINES_IN_A_SNIPPET = 40
_HOSTS_SAMPLED = 50


class Example(NamedTuple):
    """A block of values that was found in a comment."""

    path: Keys  # the keys under which a host would have the block
    block: ValueBlock
    reader: BlockReader  # for the uncommented text, which is a document of its own


class _CommentLine(NamedTuple):
    """A comment that has a line to itself."""

    offset: int  # of its `#` in hosts.yaml
    text: str  # the line as it would be without the `# `, indentation included

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def commented_example(roster: Roster, clues: Clues) -> Example | None:
    """The first example in the file's comments, or None if examples differ in key or style."""
    declared = clues.resources.types
    examples: list[Example] = []
    parsed_up_to = -1
    for lines in islice(_snippets(roster.document, declared), _MOST_SNIPPETS):
        first = lines[0]
        if first.offset <= parsed_up_to:
            continue  # It is part of the snippet before.
        try:
            snippet = parse(Source("", dedent("\n".join(line.text for line in lines))))
        except Stop:
            continue  # It is prose that only starts like YAML.
        parsed_up_to = lines[-1].offset
        enclosing_keys = _enclosing_keys(roster, first)
        examples += _examples_in(roster, clues, BlockReader(snippet, declared), enclosing_keys)

    layouts = {(tuple(map(plain, each.path)), each.block.style) for each in examples}
    if len(layouts) != 1:
        return None
    return examples[0]


def _snippets(document: Document, declared: MappingOf[str, str]) -> Iterator[list[_CommentLine]]:
    """Each run of comment lines that starts with a key and names a resource. Runs may overlap."""
    lines = _comment_lines(document)
    names_resource = [not declared.keys().isdisjoint(_WORD.findall(line.text)) for line in lines]
    if not any(names_resource):
        return
    for start, line in enumerate(lines):
        if _STARTS_WITH_KEY.match(line.text):
            end = _end_of_snippet(document, lines, start)
            if any(names_resource[start:end]):
                yield lines[start:end]


def _comment_lines(document: Document) -> list[_CommentLine]:
    lines = []
    for comment in comments_in(document, 0, len(document.text)):
        if document.starts_line(comment.start):
            margin = " " * document.column(comment.start)
            content = comment.text.lstrip("#").removeprefix(" ")
            lines.append(_CommentLine(comment.start, margin + content))
    return lines


def _end_of_snippet(document: Document, lines: list[_CommentLine], start: int) -> int:
    """The index just past the last line of the YAML that begins at `lines[start]`."""
    limit = min(len(lines), start + _MOST_LINES_IN_A_SNIPPET)
    for index in range(start + 1, limit):
        line = lines[index]
        previous = lines[index - 1]
        is_adjacent = document.next_line(previous.offset) == document.line_start(line.offset)
        if not is_adjacent or not _continues(lines[start], line):
            return index
    return limit


def _continues(first: _CommentLine, line: _CommentLine) -> bool:
    """Whether a later line can belong to the YAML that the first line begins."""
    if line.indent != first.indent:
        return line.indent > first.indent
    if line.text.lstrip().startswith("- "):
        return True
    began_as_list = first.text.lstrip().startswith("-")
    return not began_as_list and bool(_STARTS_WITH_KEY.match(line.text))


def _enclosing_keys(roster: Roster, comment: _CommentLine) -> Keys:
    """The keys of a real host under which the comment is indented.

    These are `("resources",)` for a `#  gpus: 2` below a host's empty `resources:`.
    """
    node = _host_above(roster, comment.offset)
    keys = []
    while type(node) is Mapping and not node.flow:
        pairs = zip(node.children[::2], node.children[1::2], strict=True)
        pairs_above = [(key, value) for key, value in pairs if key.start < comment.offset]
        if not pairs_above:
            break  # The comment is above the mapping's first key.
        key, value = pairs_above[-1]
        is_indented_under_key = comment.indent > roster.document.column(key.start)
        can_take_fields = type(value) is Mapping or value.is_null()
        if not is_indented_under_key or not can_take_fields:
            break
        keys.append(key.value)
        node = value
    return tuple(keys)


def _host_above(roster: Roster, offset: int) -> Node | None:
    """The host that the offset is inside, or follows with only comments in between."""
    document = roster.document
    earlier = [record.node for record in roster.records if record.node.start < offset]
    if not earlier:
        return None
    host = max(earlier, key=lambda node: node.start)
    between = document.text[document.next_line(host.end) : offset]
    has_yaml_between = re.search(r"(?m)^[ \t]*[^#\s]", between)
    if has_yaml_between:
        return None
    return host


def _examples_in(
    roster: Roster, clues: Clues, reader: BlockReader, enclosing_keys: Keys
) -> Iterator[Example]:
    """The blocks of values in one parsed snippet, which is the `reader`'s document."""
    root = reader.document.root
    for path, node in walk(root):
        is_list_item = bool(path) and type(path[-1]) is int
        block = reader.peek(node)
        if is_list_item or not _shows_a_value(block, reader.declared):
            continue
        keys = _keys_inside_host(roster, root, path, enclosing_keys)
        if keys and not any(_is_not_for_values(clues, step) for step in (*path, *keys)):
            yield Example(keys, block, reader)


def _shows_a_value(block: ValueBlock, declared: MappingOf[str, str]) -> bool:
    """Whether the block has a clear style, and gives a value to a declared resource."""
    if not block.style or block.unclear:
        return False
    for name, value in block.values.items():
        if name in declared and value.value and type(value) is not BareName:
            return True
    return False


def _is_not_for_values(clues: Clues, step: str | int) -> bool:
    """Stricter than for a host's own keys, because the example may be of a group or a queue."""
    key = plain(str(step))
    if clues.rules_out_values(key) or key in vocabulary.LABELS:
        return True
    return "group" in key or "queue" in key


def _keys_inside_host(roster: Roster, root: Node, path: Path, enclosing_keys: Keys) -> Keys:
    """The keys under which a host would have the snippet's block at `path`. Empty if unclear.

    Each of these snippets gives `("resources",)`:

        - name: node09            example:                  node09:
          resources: {gpus: 2}      resources: {gpus: 2}      resources: {gpus: 2}
    """
    host_fields: set[str] = set()
    for record in roster.records[:_HOSTS_SAMPLED]:
        host_fields.update(record.fields)

    depth = _depth_of_host(root, path, host_fields)
    if depth is not None:
        return tuple(map(str, path[depth:]))

    keys = [step for step in path if isinstance(step, str)]
    while keys and _is_heading(keys[0]):
        del keys[0]
    hosts_are_keyed_by_name = type(roster.sections[0].node) is Mapping
    if keys and hosts_are_keyed_by_name and not enclosing_keys:
        # The first key could be the name of a host as well as a field of one.
        first = plain(keys[0])
        is_field = first in host_fields or says_resource(first)
        if not is_field:
            return tuple(keys[1:]) if has_digit(first) else ()
    return (*enclosing_keys, *keys)


def _depth_of_host(root: Node, path: Path, host_fields: set[str]) -> int | None:
    """How many steps along the path the innermost mapping that looks like a host's record is."""
    for depth in reversed(range(len(path))):
        fields = mappings.peek(follow(root, path[:depth]))
        if name_field(fields, "hosts"):
            return depth
        other_fields = fields.keys() - {plain(str(path[depth]))}
        if depth > 0 and not host_fields.isdisjoint(other_fields):
            return depth
    return None


def _is_heading(key: str) -> bool:
    """Whether the key only introduces the example, as `example:` or `hosts:` does."""
    word = plain(key)
    return is_host_list(word) or bool(re.fullmatch(vocabulary.EXAMPLE_LABEL, word))
