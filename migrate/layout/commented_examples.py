"""The weakest evidence: a commented-out example that gives a value to a declared resource."""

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
from migrate.findings import attempt
from migrate.text.source import Source
from migrate.vocabulary import is_host_list, plain, says_limit, says_resource
from migrate.yamltext import mappings
from migrate.yamltext.comments import comments_in
from migrate.yamltext.nodes import Document, Mapping, Node
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import Path, follow, walk

_STARTS_DATA = re.compile(r" *(?:- +)?[\w.-]+:(?: |\Z)")

_MOST_TRIED = 50


class Example(NamedTuple):
    """A block of values in a comment, with the key that a host would have it under."""

    path: tuple[str, ...]
    block: ValueBlock
    reader: BlockReader


def commented_example(roster: Roster, declared: MappingOf[str, str]) -> Example | None:
    """The example in the file's comments, unless several disagree."""
    examples: list[Example] = []
    covered = 0
    for start, end, column, text in islice(_snippets(roster.document, declared), _MOST_TRIED):
        snippet = attempt(parse, Source("", text))[0] if start >= covered else None
        if snippet:
            around = _keys_around(roster, start, column)
            examples += _examples_in(roster, BlockReader(snippet, declared), around)
            covered = end
    claims = {(tuple(map(plain, each.path)), each.block.style) for each in examples}
    return examples[0] if len(claims) == 1 else None


def _snippets(
    document: Document, declared: MappingOf[str, str]
) -> Iterator[tuple[int, int, int, str]]:
    """Each run of comment lines that starts as data does and names a resource, uncommented."""
    comments = [
        c for c in comments_in(document, 0, len(document.text)) if document.starts_line(c.start)
    ]
    lines = [
        " " * document.column(c.start) + c.text.lstrip("#").removeprefix(" ") for c in comments
    ]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    naming = [not declared.keys().isdisjoint(re.findall(r"[\w.-]+", line)) for line in lines]
    for first in range(len(lines)) if any(naming) else ():
        if not _STARTS_DATA.match(lines[first]):
            continue
        last = first
        while last + 1 < min(len(lines), first + 40) and (
            document.next_line(comments[last].start)
            == document.line_start(comments[last + 1].start)
            and indents[last + 1] >= indents[first]
            and (indents[last + 1] > indents[first] or _continues(lines[first], lines[last + 1]))
        ):
            last += 1
        if any(naming[first : last + 1]):
            text = dedent("\n".join(lines[first : last + 1]))
            yield comments[first].start, comments[last].start + 1, indents[first], text


def _continues(first: str, line: str) -> bool:
    is_item = line.lstrip().startswith("- ")
    return is_item or (not first.lstrip().startswith("-") and bool(_STARTS_DATA.match(line)))


def _keys_around(roster: Roster, offset: int, column: int) -> Path:
    """The keys of a real host that a comment is indented under."""
    source = roster.document
    earlier = [record.node for record in roster.records if record.node.start < offset]
    node: Node | None = max(earlier, key=lambda each: each.start, default=None)
    between = source.text[source.next_line(node.end) : offset] if node else ""
    if re.search(r"(?m)^[ \t]*[^#\s]", between):
        return ()
    keys: list[str] = []
    while type(node) is Mapping and not node.flow:
        before = [at for at in range(0, len(node.children), 2) if node.children[at].start < offset]
        key, node = node.children[before[-1] : before[-1] + 2]
        if source.column(key.start) >= column or not (type(node) is Mapping or node.is_null()):
            break
        keys.append(key.value)
    return tuple(keys)


def _examples_in(roster: Roster, reader: BlockReader, around: Path) -> Iterator[Example]:
    root = reader.document.root
    for path, node in walk(root):
        block = reader.peek(node)
        gives = any(
            name in reader.declared and value.value and type(value) is not BareName
            for name, value in block.values.items()
        )
        if gives and block.style and not block.unclear and not (path and type(path[-1]) is int):
            key = _key_in_host(roster, root, path, around)
            if key and not any(_is_no_key(plain(step)) for step in map(str, (*path, *key))):
                yield Example(key, block, reader)


def _is_no_key(key: str) -> bool:
    is_other_data = key in vocabulary.PROSE | vocabulary.LABELS or says_limit(key)
    return is_other_data or "group" in key or "queue" in key


def _key_in_host(roster: Roster, root: Node, path: Path, around: Path) -> tuple[str, ...]:
    """The part of a path that is inside a host, or nothing if that is not evident."""
    known = {key for record in roster.records[:_MOST_TRIED] for key in record.fields}
    for depth in reversed(range(len(path))):
        fields = mappings.peek(follow(root, path[:depth]))
        is_host = name_field(fields, "hosts") or (
            depth and not known.isdisjoint(fields.keys() - {plain(str(path[depth]))})
        )
        if is_host:
            return tuple(map(str, path[depth:]))
    steps = [step for step in path if isinstance(step, str)]
    while steps and (
        re.fullmatch(vocabulary.EXAMPLE_LABEL, plain(steps[0])) or is_host_list(plain(steps[0]))
    ):
        del steps[0]
    is_by_name = not around and type(roster.sections[0].node) is Mapping
    if is_by_name and steps and plain(steps[0]) not in known and not says_resource(plain(steps[0])):
        # It may be the name of a host, or a key.
        return tuple(steps[1:]) if any(char.isdigit() for char in steps[0]) else ()
    return tuple(map(str, (*around, *steps)))
