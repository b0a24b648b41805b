"""A table's rows, with the place, host and resource that have been worked out for each so far.

For the items of `hosts[*].resources`, before and after they are identified by their field `name`:

    name    value | place                           host    resource
    "gpus"  4     | hosts[gpu01].resources          gpu01
    "gpus"  4     | hosts[gpu01].resources[gpus]    gpu01   gpus
"""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from migrate.builder.identify import HOST, Lookup, NameSource
from migrate.builder.inner_lists import TOKEN_NAME
from migrate.builder.struct_table import ABSENT, StructTable, dotted, pick


class Rows(NamedTuple):
    """Each list has one entry for each row of the table."""

    table: StructTable
    places: list[str]
    hosts: list[str]  # "" for a row that belongs to no host
    resources: list[str]  # likewise

    def passed_on(self, table: StructTable, origins: Sequence[int]) -> "Rows":
        """Another table's rows, each with the place and the owner of the row that it came from."""
        places = pick(self.places, origins)
        return Rows(table, places, pick(self.hosts, origins), pick(self.resources, origins))

    def with_labels(self, labels: Sequence[object]) -> "Rows":
        pairs = zip(self.places, labels, strict=True)
        return self._replace(places=[f"{place}[{label}]" for place, label in pairs])

    def in_field(self, field: str) -> "Rows":
        return self._replace(places=list(map(dotted, self.places, repeat(field))))

    def for_resource(self, resource: str) -> "Rows":
        return self._replace(resources=[resource] * len(self.table))


def identified(rows: Rows, source: NameSource, lookup: Lookup) -> Rows:
    """The rows, with the host or the resource that this source gives each of them."""
    texts = source.names_in(rows.table)
    if any(len(lookup(text)) > 1 for text in set(texts)):
        rows, texts = _one_row_for_each_host(rows, texts, lookup)
    name_of = {text: lookup(text)[0] for text in set(texts) if lookup(text)}
    names = list(map(name_of.get, texts, repeat("")))
    if "" in names and (source.field == TOKEN_NAME or rows.table.is_noisy(texts)):
        rows, texts = _with_other_words_as_content(rows, texts, names)
    if source.kind == HOST:
        return rows.with_labels(texts)._replace(hosts=names)
    return rows.with_labels(texts)._replace(resources=names)


def _one_row_for_each_host(rows: Rows, texts: list[str], lookup: Lookup) -> tuple[Rows, list[str]]:
    """The rows and their names, with a row for "gpu[01-02]" made into one for each host."""
    origins = []
    names: list[str] = []
    for row, text in enumerate(texts):
        hosts = lookup(text) if len(lookup(text)) > 1 else (text,)
        origins += [row] * len(hosts)
        names += hosts
    return rows.passed_on(rows.table.with_rows(origins), origins), names


def _with_other_words_as_content(
    rows: Rows, texts: list[str], names: list[str]
) -> tuple[Rows, list[str]]:
    """The rows and their labels, with all the words that are no name in one cell.

    Such a word may be a time stamp. As a label, it would give each build a different place.
    """
    words = []
    labels = []
    for text, name in zip(texts, names, strict=True):
        words.append(ABSENT if name else text)
        labels.append(text if name else "")
    table = rows.table.with_columns({"word": words} | rows.table.columns)
    return rows._replace(table=table), labels
