"""An item: the part of a message that gives one host one resource.

    the message has                         path                    fields
    (name = "gpus", value = 4)              hosts[*].resources      value = 4
    "gpus=4"                                hosts[*].resources      mark = =, value = "4"
    gpus = 4, as a field of the host        hosts[*].<resource>     value = 4

An item does not say which host and resource it is for, so equal items are shared among hosts.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from migrate.builder.message_tree import NAN, Tag, as_text, last_name
from migrate.proofs.wire_values import Received, Sample, matches
from migrate.vocabulary import plain, says_limit, says_resource

# The name of an item's value if the message gives it none, as in a token.
VALUE = "value"
_BLANKS = (None, "", b"", 0, -1, NAN)  # `False` equals 0


class Form(Enum):
    """How the message writes an item."""

    STRUCT = auto()  # also a row of a table, or one position of two parallel lists
    NUMBERED = auto()  # a struct that refers to its resource by a number
    FIELD = auto()  # a host's field that has the resource's name
    TOKEN_IN_LIST = auto()
    TOKEN_IN_TEXT = auto()
    # A resource's name as a whole Text, or among other words. It may be a flag, or it may be there
    # by chance, as in `os = "linux"`.
    WORD_IN_TEXT = auto()


class Item(NamedTuple):
    path: str  # of its list
    fields: tuple[tuple[str, Received], ...]  # all but those that name its host and resource
    form: Form
    label: str  # for people, its name in the message: `name = "gpus"`, a field, or the whole token
    is_respelled: bool = False  # a Text spells its resource or host otherwise than the files do

    def __str__(self) -> str:
        fields = [f"{field} = {as_text(value)}" for field, value in self.fields]
        if self.form in (Form.STRUCT, Form.NUMBERED):
            return f"({', '.join([self.label, *fields])})"
        if self.form is not Form.FIELD:
            return as_text(self.label)
        if self.field_names == (VALUE,):
            return f"{self.label} = {as_text(dict(self.fields)[VALUE])}"
        return f"{self.label} = ({', '.join(fields)})"

    @property
    def field_names(self) -> tuple[str, ...]:
        return tuple(field for field, _ in self.fields)

    @property
    def shape(self) -> tuple[str, tuple[str, ...], bool]:
        """What must be equal before two items' fields can be compared."""
        return self.path, self.field_names, self.is_respelled

    @property
    def is_token(self) -> bool:
        return self.form in (Form.TOKEN_IN_LIST, Form.TOKEN_IN_TEXT, Form.WORD_IN_TEXT)

    @property
    def may_be_chance(self) -> bool:
        """`os = "linux"` does not show that flags are sent there; `resources = "linux"` does."""
        return self.form is Form.WORD_IN_TEXT and not says_resource(plain(last_name(self.path)))

    @property
    def is_limit(self) -> bool:
        """Whether it stands in a list such as `loadStop`."""
        return says_limit(plain(self.path))

    @property
    def is_blank(self) -> bool:
        """Whether it has fields, and all are unset. An enum is left aside, since it has no zero."""
        values = [value for _, value in self.fields if not _is_enum(value)]
        return bool(values) and all(value in _BLANKS for value in values)


def _is_enum(value: Received) -> bool:
    return type(value) is Tag and value != NAN


@cache
def fields_holding(sample: Sample, item: Item) -> frozenset[str]:
    """The item's fields that have this value."""
    return frozenset(field for field, value in item.fields if matches(sample, value))


@cache
def holds(sample: Sample, item: Item) -> bool:
    """Whether the item has this value. For a true Boolean, the resource's name is enough."""
    if fields_holding(sample, item):
        return True
    if not sample.boolean or item.form is Form.FIELD:
        return False
    if fields_holding(sample._replace(text="false", boolean=False), item):
        return False
    return all(value == "" or _is_enum(value) for _, value in item.fields)


def changed_fields(old: Item, new: Item) -> set[str]:
    return {field for field, _ in set(old.fields) ^ set(new.fields)}
