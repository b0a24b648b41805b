"""Turning a host's fields into facts, which are equal wherever the fields mean the same.

name: cn01
State: UP                  State: UP            equal to `state: up`
enabled: yes               enabled: yes         equal to `enabled: true`
tags: [batch, fast]        tags: batch          one fact for each item
                           tags: fast
limits: {jobs: 0}          limits.jobs: 0
queues: []                 queues: []
cpus: 64                   (a number other than zero)
model: epyc                (hardware)
console: cn01-con          (it repeats the name)
resources: {slots: 8}      (the host's values)
"""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster.clients import mark_kind
from migrate.cluster.groups import name_of_item
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.ranges import first_label
from migrate.cluster.values import parse_boolean
from migrate.vocabulary import plain
from migrate.yamltext.nodes import Node, Sequence, resolve
from migrate.yamltext.paths import Keys, Path, walk

# A number, perhaps with a unit: 64, 0x1f, 1.5e3, 256 GiB, 2.4GHz or 80%.
_NUMBER = re.compile(
    r"[-+]?(?P<digits>0x[\da-f]+|\d[\d_]*\.?\d*|\.\d+)(?:e[-+]?\d+)?"
    r" ?(?:%|[kmgtp]i?(?:b|bps|hz|w)?)?",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"\d+(?:\.(?:\d+|\[[\d,:-]+\])){3}(?:[:/]\d+)?"  # IPv4, or a range of such addresses
    r"|(?=.*::|(?:[^:]*:){5})[\da-f:]+(?:/\d+)?"  # IPv6, or a MAC address
    r"|[\da-f]{2}(?:-[\da-f]{2}){5}|[\da-f]{4}(?:\.[\da-f]{4}){2}",  # a MAC address's other forms
    re.IGNORECASE,
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=\d)(?=[a-z])")  # `cn01ib` has the words `cn01` and `ib`.
# A key that --ignore-key names still counts: `labels` may hold no values, yet show a role.
_LEFT_OUT = vocabulary.PROSE | vocabulary.DESCRIPTIVE_FIELDS


class Fact(NamedTuple):
    """One thing that hosts.yaml says of a host."""

    topic: str  # a field such as `state`, or a relation such as `in group`
    text: str  # as it is shown: `state: retired`, or `in group main`
    is_field: bool = False


class Statement(NamedTuple):
    """A fact, and some of the hosts that have it."""

    fact: Fact
    hosts: list[str]


class FieldReader:
    """Collects the facts in hosts' fields. Call `statements` once every host has been read."""

    def __init__(self, file: HostsFile) -> None:
        self._value_paths = {path for path in file.columns if path}
        if () in file.columns:  # The hosts hold their values as fields of their own.
            self._value_paths |= {(plain(name),) for name in file.reader.declared}
        self._facts: dict[tuple[Keys, str | bool], Fact] = {}
        self._statements: list[Statement] = []
        # Whether a `1` or a repeat of the name is a fact depends on what the other hosts have in
        # that field. So these wait, by field, until every host has been read.
        self._ones: dict[Keys, list[Statement]] = {}
        self._amounts: set[Keys] = set()  # the fields in which some host has another number
        self._name_repeats: dict[Keys, list[Statement]] = {}

    def read(self, fields: dict[str, Node], name: str, hosts: list[str]) -> None:
        """Read the fields of the record called `name`, by their keys as written."""
        for key, field in fields.items():
            if plain(key) in vocabulary.GROUP_FIELDS:
                continue  # These become `in group` facts.
            for path, node in self._leaves(key, field):
                self._read_leaf(path, node, name, hosts)

    def read_entry(self, place: str, entry: Node, name: str, hosts: list[str]) -> None:
        """Read what a table elsewhere in the file, such as `states: {cn01: up}`, says of a host."""
        name_node = name_of_item(entry) if resolve(entry).children else None
        for path, node in self._leaves(place, entry):
            if node is not name_node:
                self._read_leaf(path, node, name, hosts)

    def statements(self, hosts: Set[str]) -> list[Statement]:
        """The facts that were read. `hosts` are those that will be compared."""
        statements = list(self._statements)
        for field, ones in self._ones.items():
            # `retired: 1` is a flag. `weight: 1` is a number, if another host has `weight: 50`.
            if field not in self._amounts:
                statements += ones
        for repeats in self._name_repeats.values():
            statements += _coincidences(repeats, hosts)
        return statements

    def _leaves(self, key: str, field: Node) -> Iterator[tuple[Path, Node]]:
        """The innermost parts of a field, apart from those that a description leaves out."""
        if self._is_left_out((key,), field):
            return
        if not resolve(field).children:
            # Like a zero, `queues: []` says "none". A blank field says nothing.
            if _is_empty_list(field) or (field.value and not field.is_null()):
                yield (key,), field
            return
        for path, node in walk(field, self._is_left_out, start=(key,)):
            if not resolve(node).children and not self._is_left_out(path, node):
                yield path, node

    def _is_left_out(self, path: Path, _: Node) -> bool:
        keys = _plain_keys(path)
        return keys[-1] in _LEFT_OUT or keys in self._value_paths

    def _read_leaf(self, path: Path, node: Node, name: str, hosts: list[str]) -> None:
        field = _plain_keys(path)
        text = "[]" if _is_empty_list(node) else node.value
        number = _NUMBER.fullmatch(text)
        if text == "1" and not vocabulary.says_hardware(field[-1]):
            self._ones.setdefault(field, []).append(Statement(self._fact(path, text), hosts))
        elif number and number["digits"].strip("0._xX"):
            self._amounts.add(field)
        elif _repeats_name(text, name) and mark_kind(field[-1]) != "role":
            statement = Statement(self._fact(path, text), hosts)
            self._name_repeats.setdefault(field, []).append(statement)
        elif not _ADDRESS.fullmatch(text):
            self._statements.append(Statement(self._fact(path, text), hosts))

    def _fact(self, path: Path, text: str) -> Fact:
        """The one fact for all spellings of this field and value. It shows the first spelling."""
        as_flag = parse_boolean(text)
        meaning = text.casefold() if as_flag is None else as_flag
        identity = _plain_keys(path), meaning
        if identity not in self._facts:
            keys = [step for step in path if isinstance(step, str)]
            shown = f"{'.'.join(keys)}: {text}".rstrip()
            self._facts[identity] = Fact(plain(keys[0]), shown, is_field=True)
        return self._facts[identity]


def _coincidences(repeats: list[Statement], hosts: Set[str]) -> list[Statement]:
    """Of the values that repeat their host's name, those that are facts all the same.

    On a host called `login`, `duty: login` is a fact, unless every host has its own name under
    `duty`. A name with a number in it, such as `cn01`, is never repeated by chance.
    """
    repeating = {host for statement in repeats for host in statement.hosts}
    if hosts <= repeating:
        return []
    return [each for each in repeats if first_label(each.hosts[0]).isalpha()]


def _is_empty_list(node: Node) -> bool:
    written = resolve(node)
    return type(written) is Sequence and not written.children


def _plain_keys(path: Path) -> Keys:
    return tuple([plain(step) for step in path if isinstance(step, str)])


def _repeats_name(text: str, name: str) -> bool:
    """Whether the text is built on the host's name, as `cn01-bmc.example.org` is on `cn01`."""
    short_name = first_label(name)
    text = text.casefold()
    if short_name not in text or " " in text.replace(short_name, ""):
        return False
    return _in_words(short_name) in _in_words(text)


def _in_words(text: str) -> str:
    """The text with a space around each word, so that `cn1` is not found in `cn10`."""
    return _WORD_BREAK.sub(" ", f" {text} ")
