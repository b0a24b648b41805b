"""Taking messages apart into cells, each of which may belong to a host and a resource.

All builds are read together, a path of the schema at a time, so that they are read alike. Nothing
is dropped but the order of items, and numbers that count a list.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from migrate.builder.claim import Claim
from migrate.builder.items import Item, Items, Messages, Owner, items_of, joined
from migrate.builder.naming import HOST, RESOURCE, Namer, Naming
from migrate.cluster.tokens import split_token, split_tokens
from migrate.proofs.wire_values import matches

# A field's list in each item, and the kind of text that they were cut from, if any.
_Lists = tuple[list[list[Any]], str]
_BOTH = frozenset({HOST, RESOURCE})
_NAME, _VALUE = "(name)", ""


class Column(NamedTuple):
    """The cells at one path of the schema, for each build. A cell has an item, or several alike.

    In a column of `slots` a resource has its place whether or not the host has a value.
    `text` is "token" or "string" if the items were cut out of text.
    """

    path: str
    cells: list[dict[Owner, list[Item]]]
    slots: bool
    text: str

    @property
    def had_values(self) -> bool:
        """Whether values, and not just names, travelled here in the first build."""
        return any(any(items) for owner, items in self.cells[0].items() if owner[2])


class _Place(NamedTuple):
    """A path of the schema, with the kinds of name that its surroundings give."""

    path: str
    known: frozenset[str]
    slots: bool = False
    text: str = ""


class Reader:
    """Reads builds. Of several ways to name a list, it takes the one that shows the most values.

    `last` is the build that should have the claim's values.
    """

    def __init__(self, builds: list[Messages], claim: Claim, last: int) -> None:
        self._builds = builds
        self._claim = claim
        self._last = last
        self.namer = Namer(builds, claim.names)

    def columns(self) -> list[Column]:
        """The root's own fields come first."""
        roots = items_of(self._builds, list(range(len(self._builds))))
        roots.owners.extend([("", "", "")] * len(roots.items))
        return self._structs(_Place("", frozenset()), roots, set())

    def _lists(
        self, place: _Place, lists: list[list[Any]], builds: list[int], around: list[Owner]
    ) -> list[Column]:
        items = items_of(lists, builds)
        items.owners.extend(around[number] for number in items.lists)
        readings = [
            self._named(place, items, namings)
            for namings in (self.namer.namings(place.path, items, place.known) if lists else [[]])
        ]
        return readings[0] if len(readings) == 1 else max(readings, key=self._values_shown)

    def _values_shown(self, columns: list[Column]) -> int:
        expected = self._claim.expected
        shown = set()
        for owner, items in chain(*(column.cells[self._last].items() for column in columns)):
            wanted, values = expected.get(owner[1:]), items[0].values() or [True]
            if wanted and any(matches(wanted.sample, value) for value in values):
                shown.add(owner[1:])
        return len(shown)

    def _named(self, place: _Place, items: Items, namings: list[Naming]) -> list[Column]:
        for naming in namings:
            items = self._owned(naming, items)
        if not namings:
            labels = zip(items.owners, _labels(items), strict=True)
            items = items._replace(owners=[(f"{at}[{text}]", h, r) for (at, h, r), text in labels])
        place = place._replace(
            known=place.known.union(naming.kind for naming in namings),
            slots=place.slots or any(naming.field is None for naming in namings),
        )
        used = {naming.field for naming in namings if naming.field is not None}
        return self._structs(place, items, used)

    def _owned(self, naming: Naming, items: Items) -> Items:
        """The items with their owners. One that names a range stands once for each host."""
        texts, lookup = naming.texts(items), self.namer.lookups[naming.kind]
        names = {text: lookup(text) for text in set(texts)}
        if any(len(each) > 1 for each in names.values()):
            items = items.repeated([len(names[text]) or 1 for text in texts])
            texts = [each for text in texts for each in (names[text][1:] and names[text]) or [text]]
        name = {text: "".join(lookup(text)) for text in set(texts)}
        pairs = zip(items.owners, texts, strict=True)
        if naming.kind == HOST:
            owners = [(f"{at}[{text}]", name[text], own) for (at, _, own), text in pairs]
        else:
            owners = [(f"{at}[{text}]", own, name[text]) for (at, own, _), text in pairs]
        return items._replace(owners=owners)

    def _structs(self, place: _Place, items: Items, used: set[str]) -> list[Column]:
        """The cells of these structs, less the `used` fields, then those of what is in them."""
        fields = [field for field in items.types if field not in used]
        if place.known == _BOTH:
            return [self._column(place, items, fields)]

        inside, owners = list[Column](), items.owners
        lists = dict(self._list_fields(place, items, fields))
        fields = [field for field in fields if field not in lists]
        for (prefix, resource), own in self._resource_fields(place, fields).items():
            named = [(f"{trail}.{prefix}", host, resource) for trail, host, _ in owners]
            slots = _Place(_under(place.path, prefix), _BOTH, slots=True)
            inside.append(self._column(slots, items._replace(owners=named), own, prefix))
            fields = [field for field in fields if field not in own]
        lengths = [list(map(len, column)) for column, _ in lists.values() if any(column)]
        fields = [f for f in fields if not (items.types[f] is int and items.column(f) in lengths)]
        for field, (column, text) in self._zipped(lists):
            resource = "".join(self._claim.names.resources(field)) * (RESOURCE not in place.known)
            known = place.known | {RESOURCE} if resource else place.known
            around = [(_under(trail, field), host, resource or own) for trail, host, own in owners]
            below = _Place(_under(place.path, field), known, text=text)
            inside += self._lists(below, column, items.builds, around)
        return [self._column(place, items, fields), *inside]

    def _column(self, place: _Place, items: Items, fields: list[str], prefix: str = "") -> Column:
        names = [(field, field.removeprefix(prefix).lstrip(".")) for field in fields]
        contents: list[Item] = [{} for _ in items.items]
        for field, name in names:
            for content, item in zip(contents, items.items, strict=True):
                if field in item:
                    content[name] = item[field]
        if any(items.types[field] is list for field in fields):
            contents = [joined(content, through_lists=True) for content in contents]
        cells: list[dict[Owner, list[Item]]] = [{} for _ in self._builds]
        for build, owner, content in zip(items.builds, items.owners, contents, strict=True):
            cells[build].setdefault(owner, []).append(content)
        return Column(place.path, cells, place.slots, place.text)

    def _resource_fields(self, place: _Place, fields: list[str]) -> dict[Any, list[str]]:
        """A host's fields that are called as a resource is, by their path so far and that name."""
        found: dict[tuple[str, str], list[str]] = {}
        for field in fields if HOST in place.known else ():
            steps = field.split(".")
            for depth, step in enumerate(steps, 1):
                if names := self._claim.names.resources(step):
                    found.setdefault((".".join(steps[:depth]), names[0]), []).append(field)
                    break
        return found

    def _list_fields(
        self, place: _Place, items: Items, fields: list[str]
    ) -> Iterator[tuple[str, _Lists]]:
        """Each field that is a list or a string of tokens, with its lists and its kind of text."""
        lookups = [each for kind, each in self.namer.lookups.items() if kind not in place.known]

        def is_name(text: str) -> bool:
            return any(lookup(text) for lookup in lookups)

        def as_item(token: str) -> Item:
            name, value = split_token(token, is_name)
            return {_NAME: name} if value is None else {_NAME: name, _VALUE: value}

        for field in fields:
            if items.types[field] is list:
                column = items.column(field)
                first = next(chain.from_iterable(column), None)
                texts = set(chain.from_iterable(column)) if type(first) is str else ()
                tokens = {text: as_item(text) for text in texts}
                if any(_VALUE in token and is_name(token[_NAME]) for token in tokens.values()):
                    yield field, ([[tokens[text] for text in each] for each in column], "token")
                else:
                    yield field, (column, "")
            elif items.types[field] is str and not (place.text == "string" and field == _NAME):
                column = items.column(field)
                strings = {text: list(map(as_item, split_tokens(text))) for text in set(column)}
                named = Counter(is_name(t[_NAME]) for each in strings.values() for t in each)
                is_prose = named[True] < named[False]
                if named[True] and (not is_prose or self._differs(items, column)):
                    yield field, ([strings[text] for text in column], "string")

    def _differs(self, items: Items, column: list[Any]) -> bool:
        texts: list[set[object]] = [set() for _ in self._builds]
        for build, owner, text in zip(items.builds, items.owners, column, strict=True):
            texts[build].add((owner, text))
        return any(each != texts[0] for each in texts)

    def _zipped(self, lists: dict[str, _Lists]) -> Iterator[tuple[str, _Lists]]:
        """The lists, with those that always have one length read as one list of structs."""
        groups: list[tuple[list[int], set[str], list[str]]] = []
        for field, (column, text) in lists.items():
            lengths = list(map(len, column))
            if text or not any(lengths) or len(lists) == 1:
                yield field, (column, text)
                continue
            items = items_of(column, [0] * len(column))
            kinds = {kind for kind in _BOTH if self.namer.name_fields(items, kind)}
            if "" not in items.types and (kinds or list in items.types.values()):
                yield field, (column, text)  # its structs stand by themselves
                continue
            group = next((g for g in groups[::-1] if g[0] == lengths and not g[1] & kinds), None)
            if group:
                group[1].update(kinds)
                group[2].append(field)
            else:
                groups.append((lengths, kinds, [field]))
        for _, _, fields in groups:
            columns = [lists[field][0] for field in fields]
            rows = [
                [dict(zip(fields, row, strict=True)) for row in zip(*each, strict=True)]
                for each in zip(*columns, strict=True)
            ]
            yield "+".join(fields), (rows if fields[1:] else columns[0], "")


def _labels(items: Items) -> list[Any]:
    """What tells items apart that name no host or resource. Plain structs need nothing."""
    for field in filter(items.is_unique, items.fields(str)):
        return items.column(field)
    has_order = "" in items.types or list in items.types.values()
    return items.positions if has_order else [""] * len(items.items)


def _under(path: str, field: str) -> str:
    return f"{path}.{field}" if path and field else path or field
