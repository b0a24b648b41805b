r"""Which hosts a word in hosts.yaml may refer to.

    hosts:
      - {name: head, ip: 10.0.0.9, aliases: [ctl], rack: r2}

Each of these refers to `head`:

    master: HEAD.example.org        # its name, in any case, short or full
    master: ctl                     # an alias or an address
    api: https://10.0.0.9:8443      # either of those inside a longer word
    no_jobs: "he*"                  # a wildcard
    no_jobs: '^h\w+$'               # a regular expression
    drained_racks: [r2]             # its rack, in a list or table of racks

This is generous on purpose: a reference only makes the tool ask which hosts run jobs. A location
or an option is read strictly, by `HostIndex`.
"""

import re
import warnings
from bisect import bisect_left
from fnmatch import fnmatchcase
from functools import cached_property

from migrate import vocabulary
from migrate.cluster.groups import names_in
from migrate.cluster.host_index import HostIndex
from migrate.cluster.ranges import split_names
from migrate.cluster.roster import Roster
from migrate.yamltext.nodes import Node

_WILDCARD = re.compile(r"[*?]")
# A name or range inside a longer word: `head:6817`, `https://head/api`, `cn01+2` or `a;cn[1-4]`.
_INNER_NAME = re.compile(r"(?:[\w.-]|\[[^\]]*\])+")
# A range as the shell writes it: `{01..04}` or `{1,3}`.
_SHELL_RANGE = re.compile(r"\{(\d+(?:(?:\.\.|,)\d+)+)\}")
_SIGN_OF_A_REGEX = re.compile(r"\A\^|\$\Z|\\[dw]|\.[*+]|\][*+{]")
# Matching a pattern such as `(a+)+` can take exponential time, so it is not tried.
_REPEATED_GROUP = re.compile(r"\)[*+{]")


def words_in(node: Node) -> list[str]:
    """The words of a scalar that may each refer to hosts."""
    if node.is_null():
        return []
    text = _SHELL_RANGE.sub(_in_brackets, node.value)
    words = split_names(text.strip("()"))
    if _SIGN_OF_A_REGEX.search(node.value) and node.value not in words:
        words.append(node.value)  # Its commas and parentheses are part of it.
    return words


def _in_brackets(shell_range: re.Match[str]) -> str:
    numbers = shell_range[1].replace("..", "-")
    return f"[{numbers}]"


class HostReferences:
    """Looks up the words of one file."""

    def __init__(self, roster: Roster, index: HostIndex) -> None:
        self._roster = roster
        self._index = index
        self._by_field: dict[str, dict[str, list[str]]] = {}

    def hosts_of(self, word: str, key: str = "") -> list[str]:
        """The hosts of a word that stands under `key`."""
        hosts = self.hosts_called(word) or self._hosts_of_pattern(word)
        if not hosts:
            for inner_name in _INNER_NAME.findall(word):
                hosts += self.hosts_called(inner_name) or self._hosts_at(inner_name)
        return hosts or self._hosts_at(word) or self._hosts_with_hardware(word, key)

    def hosts_called(self, name: str) -> list[str]:
        """The hosts of a name or a range."""
        return [host for each in self._index.listed(name) for host in self._index.match(each)]

    def _hosts_at(self, address: str) -> list[str]:
        return list(self._by_address.get(address.casefold(), ()))

    def _hosts_with_hardware(self, word: str, key: str) -> list[str]:
        """Under a key such as `old_models`, the hosts whose `model` is this word."""
        hosts: list[str] = []
        for field in vocabulary.HARDWARE_FIELDS:
            if key.endswith(f"{field}s"):
                hosts += self._by_value_of(field).get(word.casefold(), ())
        return hosts

    def _hosts_of_pattern(self, word: str) -> list[str]:
        hosts = []
        if wildcard := _WILDCARD.search(word):
            candidates = self._hosts_starting_with(word[: wildcard.start()])
            hosts = [host for host in candidates if fnmatchcase(host.casefold(), word.casefold())]
        if not hosts and (regex := _as_regex(word)):
            hosts = list(filter(regex.match, self._index.by_name))
        return hosts

    def _hosts_starting_with(self, prefix: str) -> list[str]:
        names = self._sorted_names
        first = bisect_left(names, prefix.casefold(), key=str.casefold)
        end = bisect_left(names, prefix.casefold() + "\U0010ffff", key=str.casefold)
        return names[first:end]

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self._index.by_name, key=str.casefold)

    @cached_property
    def _by_address(self) -> dict[str, list[str]]:
        by_address: dict[str, list[str]] = {}
        for field in sorted(vocabulary.ADDRESS_FIELDS):
            for address, hosts in self._by_value_of(field).items():
                without_prefix_length = address.partition("/")[0]
                by_address.setdefault(without_prefix_length, []).extend(hosts)
        return by_address

    def _by_value_of(self, field: str) -> dict[str, list[str]]:
        """The hosts that have each value of a field. The values are in lower case."""
        if field not in self._by_field:
            by_value = self._by_field[field] = {}
            for record, hosts in zip(self._roster.records, self._roster.names, strict=True):
                node = record.fields.get(field) or self._roster.default_fields.get(field)
                if node is None:
                    continue
                for value in names_in(node):
                    by_value.setdefault(value.casefold(), []).extend(hosts)
        return self._by_field[field]


def _as_regex(word: str) -> re.Pattern[str] | None:
    if not _SIGN_OF_A_REGEX.search(word) or _REPEATED_GROUP.search(word):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of `[[:digit:]]`.
            return re.compile(word, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError):
        return None
