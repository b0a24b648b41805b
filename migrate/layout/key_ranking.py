"""Choosing, among the keys that hosts have, the one for the values of one type.

    - name: node01
      features: [ssd]                 # ssd is a Boolean resource
      attrs: {slots: 8}               # slots is a Numeric one
      location: {rack: r1, room: 2}   # rack is a String one, and room is no resource

Booleans go under `features` and numbers under `attrs`, because each holds values of that type.
For Strings, `attrs` and `location` tie: `rack` is mixed with other data, so it may be there by
chance. A tie is not broken here. It is reported, and the builder or the user decides.
"""

import re
from typing import NamedTuple

from migrate.cluster.model import Evidence
from migrate.layout.clues import Clues
from migrate.layout.possible_keys import PossibleKey
from migrate.repository.schema_fields import host_fields, value_lists
from migrate.vocabulary import BOOLEAN, NUMERIC, UNTYPED, plain, says_resource, without_resources
from migrate.wording import names_listed

USUAL_KEY = "resources"


class Ranking(NamedTuple):
    """The keys with the best claim to the values of one type."""

    keys: list[PossibleKey]  # none, one, or several that tie
    evidence: Evidence
    objection: str = ""  # why the builder may not read the first key, as part of a sentence
    may_be_chance: bool = False  # the one key may have a resource's name in it by coincidence

    @property
    def is_settled(self) -> bool:
        """Whether hosts' values point to exactly one key, and nothing speaks against it."""
        return len(self.keys) == 1 and self.evidence is Evidence.VALUES


def rank_keys(
    clues: Clues, keys: list[PossibleKey], resource_type: str, wire_field: str | None
) -> Ranking:
    """Find the best keys, then weaken the evidence if there is reason to doubt them."""
    # The builder does not read a key that is in the allow-list, so such a key is a last resort.
    tolerated = clues.tolerated or set()
    read_by_builder = [key for key in keys if key.path[0] not in tolerated]
    ranking = _best_keys(clues, read_by_builder, resource_type, wire_field)
    if not ranking.keys and len(read_by_builder) < len(keys):
        ranking = _best_keys(clues, keys, resource_type, wire_field)
    if not ranking.keys:
        return ranking

    best = ranking.keys[0]
    objection = _objection(clues, best, wire_field)
    may_be_chance = ranking.is_settled and _may_match_by_chance(clues, best, resource_type)
    if objection or may_be_chance:
        return Ranking(ranking.keys, Evidence.NAME, objection, may_be_chance)
    return ranking


def _best_keys(
    clues: Clues, keys: list[PossibleKey], resource_type: str, wire_field: str | None
) -> Ranking:
    """Try each kind of evidence, strongest first.

    Several keys tie, and the run then asks. A single key is used whatever its `Evidence` is,
    provided that a style is known for it and `rank_keys` finds nothing against it.
    """
    in_use = _keys_in_use(keys)
    found = _named_for_type(keys, resource_type) or _by_values(keys, in_use, resource_type)
    if found:
        return Ranking(found, Evidence.VALUES)
    if in_use:
        # Each key in use is meant for another type, and nothing shows where this type goes.
        return Ranking([], Evidence.NONE)

    # From here on, no host gives a value to a declared resource.
    like_resources = [key for key in keys if _is_named_like_resources(key)]
    with_undeclared_values = [key for key in like_resources if key.has_any_value]
    if with_undeclared_values:
        return Ranking(_break_tie_by_name(with_undeclared_values), Evidence.VALUES)

    in_schema = _matching_the_schema(clues, keys, wire_field)
    if in_schema:
        return Ranking(_break_tie_by_name(in_schema), Evidence.SCHEMA)

    if like_resources:
        return Ranking(like_resources, Evidence.NAME)

    with_bare_names = [key for key in keys if key.types_held(count_bare_names=True)]
    if with_bare_names:
        return Ranking(with_bare_names, Evidence.NAME)
    return Ranking([], Evidence.NONE)


def _keys_in_use(keys: list[PossibleKey]) -> list[PossibleKey]:
    """The keys that give a value to a declared resource, preferring those open to new names."""
    in_use = [key for key in keys if key.types_held(count_bare_names=False)]
    open_to_new_names = [key for key in in_use if not key.is_fixed_struct]
    return open_to_new_names or in_use


def _named_for_type(keys: list[PossibleKey], resource_type: str) -> list[PossibleKey]:
    """The keys such as `stringResources`, whether or not they hold anything yet."""
    named = [key for key in keys if _is_named_for(key, resource_type)]
    return _break_tie_by_name(named)


def _is_named_for(key: PossibleKey, resource_type: str) -> bool:
    return key.has_resource_in_path and key.type_in_name == resource_type


def _by_values(
    keys: list[PossibleKey], in_use: list[PossibleKey], resource_type: str
) -> list[PossibleKey]:
    """The one key that holds this type, else the one that holds any type, else those that tie."""
    # A key that only lists names, as `features: [ssd]` does, is enough for a Boolean.
    eligible = keys if resource_type == BOOLEAN else in_use
    for_this_type = []
    for key in eligible:
        if _is_meant_for_resources(key) and resource_type in key.types_shown_for(resource_type):
            for_this_type.append(key)
    if len(for_this_type) == 1:
        return for_this_type

    for_any_type = _break_tie_by_name(_general_keys(keys, in_use, resource_type))
    if len(for_any_type) == 1:
        return for_any_type
    return _break_tie_by_name(for_this_type) or for_any_type


def _general_keys(
    keys: list[PossibleKey], in_use: list[PossibleKey], resource_type: str
) -> list[PossibleKey]:
    """The keys in use, except those whose name reserves them for another type."""
    if resource_type == UNTYPED:
        resource_type = NUMERIC
    general = [key for key in in_use if key.type_in_name in (None, resource_type)]
    if general and not any(map(_is_meant_for_resources, general)):
        # A resource's name among other data is no better evidence than an empty `resources:`.
        for key in keys:
            if key.has_resource_in_path and not key.values:
                general.append(key)
    return general


def _is_meant_for_resources(key: PossibleKey) -> bool:
    return key.has_resource_in_path or key.has_only_declared_names


def _is_named_like_resources(key: PossibleKey) -> bool:
    return says_resource(key.path[-1]) and not key.is_fixed_struct


def _matching_the_schema(
    clues: Clues, keys: list[PossibleKey], wire_field: str | None
) -> list[PossibleKey]:
    """The keys named like a list of values in the schema, unless they hold other data."""
    field_names = _value_list_names(clues)
    if wire_field:
        # The user has named the list, as in `ClusterConfig.hosts.resources`.
        _parents, _dot, list_name = wire_field.rpartition(".")
        field_names = {plain(list_name)}
    matching = []
    for key in keys:
        holds_other_data = key.values and not key.has_resource_in_path
        if key.path[-1] in field_names and not holds_other_data:
            matching.append(key)
    return matching


def _value_list_names(clues: Clues) -> set[str]:
    return {plain(field.name) for field in value_lists(clues.schema)}


def _break_tie_by_name(keys: list[PossibleKey]) -> list[PossibleKey]:
    """The only key with `resource` in its path, else the only one under `resources`, else all."""
    with_the_word = [key for key in keys if key.has_resource_in_path]
    if len(with_the_word) == 1:
        return with_the_word
    under_usual_key = [key for key in keys if key.path[0] == USUAL_KEY]
    if len(under_usual_key) == 1:
        return under_usual_key
    return keys


def _may_match_by_chance(clues: Clues, key: PossibleKey, resource_type: str) -> bool:
    """Whether the values under this key are too little to show that this type belongs there."""
    if is_for_other_data(clues, key):
        return True
    if resource_type == UNTYPED or _name_suggests_values(clues, key):
        return False
    # A key with only Strings or only Booleans does not show that it takes another type.
    types = key.types_shown_for(resource_type)
    return types.isdisjoint({resource_type, NUMERIC, UNTYPED})


def is_for_other_data(clues: Clues, key: PossibleKey) -> bool:
    """Whether resources are at most half of the key's names, as in `location: {rack: r1, u: 2}`."""
    is_mostly_resources = 2 * len(key.other_names) < len(key.values)
    return not is_mostly_resources and not _name_suggests_values(clues, key)


def _name_suggests_values(clues: Clues, key: PossibleKey) -> bool:
    """Whether the key has `resource` in it, or is a list of values in the schema."""
    return key.has_resource_in_path or key.path[-1] in _value_list_names(clues)


def _objection(clues: Clues, key: PossibleKey, wire_field: str | None) -> str:
    """What the allow-list or the schema says against the key, or "" if neither objects."""
    if clues.tolerated is not None:
        if key.path[0] in clues.tolerated:
            return "the allow-list in the build script says that the builder ignores that key"
        if key.path == (USUAL_KEY,):
            # The builder refuses a key that it neither reads nor tolerates, so it reads this one.
            return ""
    if wire_field:
        return ""  # The user has said which field of the schema takes the values.

    fields = host_fields(clues.schema)
    # A field's name may be longer than the key, as `resourceValues` is for `resources`.
    if any(_has_word(field.name, key.path[-1]) for field in fields):
        return ""
    value_fields = [field.name for field in value_lists(clues.schema) if field in fields]
    if value_fields and without_resources(key.path[-1]) not in map(plain, value_fields):
        return f"the schema has no such field: it keeps values in {names_listed(value_fields)}"
    return ""


def _has_word(field_name: str, key: str) -> bool:
    """Whether the key starts a word of the field's name, with or without a plural `s`.

    `attrs` matches `hostAttrValues`, but `res` does not match `address`.
    """
    words = re.split(r"(?=[A-Z])", field_name)
    endings = [plain("".join(words[start:])) for start in range(len(words))]
    return any(ending.startswith(key.removesuffix("s")) for ending in endings)
