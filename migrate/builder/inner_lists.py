"""Finding the lists inside a struct, however the schema spells them.

Each of these hosts has the same list of two items:

    values = [(name = "slots", value = 8), (name = "ssd")]      a list of structs
    values = ["slots=8", "ssd"]                                 a list of tokens
    values = "(slots=8 ssd)"                                    one string of tokens
    names = ["slots", "ssd"], amounts = [8, 1]                  parallel lists
"""

from collections.abc import Iterator, Set
from enum import Enum
from itertools import chain
from typing import Any, NamedTuple

from migrate.builder.identify import HOST, RESOURCE, Identifier
from migrate.builder.message_tree import Struct
from migrate.builder.struct_table import BEFORE, PLAIN_VALUE, StructTable, table_of
from migrate.cluster.tokens import split_token, split_tokens
from migrate.vocabulary import UNTYPED, plain, says_limit, says_resource

# The field that has a token's name. Its value, if it has one, is in the field PLAIN_VALUE.
TOKEN_NAME = "(name)"
# The field that has the "!" of a token such as `!bigmem`. Other tokens lack it.
TOKEN_PREFIX = "(prefix)"


class ListEncoding(Enum):
    """How the message spells the items of a list."""

    ITEMS = "items"
    TOKENS = "a list of tokens"
    STRING = "one string of tokens"


class InnerList(NamedTuple):
    """A field of a table that holds a list."""

    field: str  # "names+amounts" for parallel lists
    lists: list[list[Any]]  # one for each row of the table
    encoding: ListEncoding

    @property
    def lengths(self) -> list[int]:
        return list(map(len, self.lists))

    @property
    def is_one_word(self) -> bool:
        """Whether this is a Text that never has more than one bare name, as `os = "linux"` has."""
        if self.encoding is not ListEncoding.STRING or says_resource(plain(self.field)):
            return False
        for tokens in self.lists:
            if len(tokens) > 1 or any(PLAIN_VALUE in token for token in tokens):
                return False
        return True


class ListFinder:
    """Finds the inner lists of one table. The `known` kinds of name are not looked for in text."""

    def __init__(self, identifier: Identifier, table: StructTable, known: Set[str]) -> None:
        self._identifier = identifier
        self._table = table
        self._sought = [lookup for kind, lookup in identifier.lookups.items() if kind not in known]

    def inner_lists(self, places: list[str]) -> Iterator[InnerList]:
        """Each field that is a list or a string of tokens. `places` has each row's place."""
        for field, type in self._table.types.items():
            if type is list:
                yield self._list_field(field)
            elif type is str and field not in (TOKEN_NAME, TOKEN_PREFIX):
                inner = self._string_field(field, places)
                if inner:
                    yield inner

    def _is_name(self, text: str) -> bool:
        return any(lookup(text) for lookup in self._sought)

    def _as_struct(self, token: str) -> Struct:
        name, value = split_token(token, self._is_name)
        struct = {TOKEN_NAME: name}
        if token.startswith("!"):
            struct[TOKEN_PREFIX] = "!"
        if value is not None:
            struct[PLAIN_VALUE] = value
        return struct

    def _list_field(self, field: str) -> InnerList:
        lists = self._table.values(field)
        first_item = next(chain.from_iterable(lists), None)
        if type(first_item) is str:
            structs = {text: self._as_struct(text) for text in set(chain.from_iterable(lists))}
            with_value = [struct for struct in structs.values() if PLAIN_VALUE in struct]
            if any(self._is_name(struct[TOKEN_NAME]) for struct in with_value):
                tokens = [list(map(structs.__getitem__, texts)) for texts in lists]
                return InnerList(field, tokens, ListEncoding.TOKENS)
        return InnerList(field, lists, ListEncoding.ITEMS)

    def _string_field(self, field: str, places: list[str]) -> InnerList | None:
        """The field as a list of tokens, or None if it is ordinary text."""
        texts = self._table.values(field)
        tokens = {text: self._tokens_in(text) for text in set(texts)}
        words = [token[TOKEN_NAME] for token in chain.from_iterable(tokens.values())]
        name_count = sum(map(self._is_name, words))
        if not name_count:
            return None
        # A description may mention a resource. It is taken apart only if the edit changes it.
        is_prose = 2 * name_count < len(words)
        if is_prose and not self._differs_between_builds(texts, places):
            return None
        if is_prose and self._table.is_noisy(texts):
            return None
        return InnerList(field, list(map(tokens.__getitem__, texts)), ListEncoding.STRING)

    def _tokens_in(self, text: str) -> list[Struct]:
        return list(map(self._as_struct, split_tokens(text, self._type_of_resource)))

    def _type_of_resource(self, name: str) -> str | None:
        """Tells `split_tokens` that nvlink in "os=rhel,nvlink" is a token of its own."""
        return UNTYPED if self._identifier.lookups[RESOURCE](name) else None

    def _differs_between_builds(self, texts: list[str], places: list[str]) -> bool:
        by_build: dict[int, set[tuple[str, str]]] = {}
        for build, place, text in zip(self._table.builds, places, texts, strict=True):
            by_build.setdefault(build, set()).add((place, text))
        first, *others = by_build.values()
        return any(other != first for other in others)


class _ParallelLists(NamedTuple):
    """Lists that have the same length in every row."""

    members: list[InnerList]
    kinds: set[str]  # HOST and RESOURCE, if a member has such names


def join_parallel_lists(identifier: Identifier, inner_lists: list[InnerList]) -> list[InnerList]:
    """The lists, with those that always have the same length joined into one list of structs."""
    all_lengths = [inner.lengths for inner in inner_lists]
    separate = []
    groups: list[_ParallelLists] = []
    for inner in inner_lists:
        kinds = None
        if all_lengths.count(inner.lengths) > 1:
            kinds = _kinds_if_joinable(identifier, inner)
        if kinds is None:
            separate.append(inner)
        else:
            _add_to_group(groups, inner, kinds)
    return separate + [_joined(group.members) for group in groups]


def _kinds_if_joinable(identifier: Identifier, inner: InnerList) -> set[str] | None:
    """The kinds of name in a list. None if the list makes sense without a partner."""
    if inner.encoding is not ListEncoding.ITEMS or not any(inner.lists):
        return None
    table = table_of(inner.lists, [BEFORE] * len(inner.lists))
    kinds = {kind for kind in (HOST, RESOURCE) if identifier.name_fields(table, kind)}
    has_structs = PLAIN_VALUE not in table.types
    if has_structs and (kinds or table.fields_of_type(list)):
        return None
    return kinds


def _add_to_group(groups: list[_ParallelLists], inner: InnerList, kinds: set[str]) -> None:
    # A second list of names starts a group of its own: `names, amounts, limitNames, limits`.
    for group in reversed(groups):
        if _are_parallel(group.members[0], inner) and group.kinds.isdisjoint(kinds):
            group.members.append(inner)
            group.kinds.update(kinds)
            return
    groups.append(_ParallelLists([inner], kinds))


def _are_parallel(one: InnerList, other: InnerList) -> bool:
    """Whether two lists have equal lengths, and are not just a row of values and one of limits."""
    lengths = one.lengths
    if lengths != other.lengths:
        return False
    has_fixed_length = len(set(lengths)) == 1
    return not has_fixed_length or says_limit(plain(one.field)) == says_limit(plain(other.field))


def _joined(members: list[InnerList]) -> InnerList:
    if len(members) == 1:
        return members[0]
    fields = [member.field for member in members]
    lists = []
    for parallel in zip(*(member.lists for member in members), strict=True):
        items = zip(*parallel, strict=True)
        lists.append([dict(zip(fields, item, strict=True)) for item in items])
    return InnerList("+".join(fields), lists, ListEncoding.ITEMS)
