"""Finding the key under which hosts hold the values of each type."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.roster import Roster
from migrate.cluster.styles import ONE_STRING, ValueBlock
from migrate.cluster.values import BareName
from migrate.layout.commented_examples import Example, commented_example
from migrate.layout.host_search import Clues
from migrate.layout.value_format import KeyChoice, describe_key
from migrate.repository.schema import host_fields, value_lists
from migrate.vocabulary import BOOLEAN, NUMERIC, STRING, UNTYPED, plain, says_limit, says_resource
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Mapping, Node, resolve
from migrate.yamltext.paths import WHOLE, Keys, Path, walk

USUAL_KEY = ("resources",)
_DEEPEST = 3


class Candidate(NamedTuple):
    """A key that hosts have. `values` has one value for each name that stands under it."""

    path: Keys
    blocks: list[ValueBlock]
    values: Fields

    @property
    def says_resource(self) -> bool:
        return any(map(says_resource, self.path))

    @property
    def has_values(self) -> bool:
        return any(node.value and type(node) is not BareName for node in self.values.values())

    @property
    def named_type(self) -> str | None:
        """The type that a key such as `stringResources` is for."""
        return vocabulary.type_of_field(re.sub(r"resources?|values|attributes", "", self.path[-1]))


class KeyFinder:
    def __init__(self, roster: Roster, clues: Clues) -> None:
        self.roster = roster
        self.clues = clues
        self.declared = clues.resources.types
        self.schema = clues.schema
        self.fixed_names = {plain(field.name) for field in self.schema}
        self.tolerated = clues.tolerated or set()
        self.candidates = {each.path: each for each in self._scan((), roster.all_fields())}

    def _scan(self, above: Keys, every: list[Fields]) -> Iterator[Candidate]:
        """The keys of these mappings that could hold values, and those nested in them."""
        columns: dict[str, dict[Node, None]] = {}
        for fields in every:
            for key, node in fields.items():
                text = node.value
                if text.isalnum() and "resource" not in key:  # most fields, told quickly
                    continue
                is_tokens = "=" in text or (":" in text and text.partition(":")[0] in self.declared)
                if not text or is_tokens or text[0] == "(" or says_resource(key):
                    columns.setdefault(key, {})[resolve(node)] = None
        for key, nodes in columns.items():
            blocks = list(map(self.clues.reader.peek, nodes))
            values: Fields = {}
            for block in blocks:
                values.update(block.values)
            yield Candidate((*above, key), blocks, values)
            if len(above) + 1 < _DEEPEST and any(
                name not in self.declared and (not node.value or "=" in node.value)
                for name, node in values.items()
            ):
                inside = [mappings.peek(node) for node in nodes if type(node) is Mapping]
                yield from self._scan((*above, key), inside)

    def open_candidates(self) -> list[Candidate]:
        """Those that nothing rules out."""
        ruled_out = vocabulary.PROSE | vocabulary.GROUP_FIELDS | self.clues.ignored
        return [
            each
            for each in self.candidates.values()
            if not any(key in ruled_out or says_limit(key) for key in each.path)
            and (each.path[-1] not in vocabulary.LABELS or self._is_pure(each))
        ]

    def keys(self, choice: KeyChoice) -> dict[str, Key]:
        """The key for each type of resource."""
        return {type: self._key(type, choice) for type in (NUMERIC, STRING, BOOLEAN, UNTYPED)}

    def _key(self, type: str, choice: KeyChoice) -> Key:
        candidates = self.open_candidates()
        read = [each for each in candidates if each.path[0] not in self.tolerated]
        found, evidence = self._evident(read, type, choice)
        if not found and len(read) < len(candidates):
            found, evidence = self._evident(candidates, type, choice)
        objection = self._objection(found[0], choice) if found else ""
        is_weak = len(found) == 1 and evidence is Evidence.VALUES and self._is_weak(found[0], type)
        evidence = Evidence.NAME if is_weak or objection else evidence
        is_settled = len(found) == 1 and evidence is Evidence.VALUES
        if choice.key and not (is_settled and choice.evidence is Evidence.BUILDER):
            path = () if choice.key == WHOLE else tuple(choice.key.split("."))
            if choice.evidence is Evidence.OPTION and type == NUMERIC:
                self._refuse_second_key(path, found if evidence is Evidence.VALUES else [])
            return self._described(path, choice.evidence, (), type, choice)
        example = None if evidence in (Evidence.VALUES, Evidence.SCHEMA) else self._example
        if example and plain(example.path[0]) not in self.tolerated and not objection:
            return self._described(example.path, Evidence.COMMENT, (), type, choice)
        path = found[0].path if found else USUAL_KEY
        rivals: tuple[str, ...] = tuple(".".join(self.spelled(each.path)) for each in found[1:])
        if not found and choice.style:
            evidence = Evidence.NAME
        key = self._described(path, evidence, USUAL_KEY if is_weak else rivals, type, choice)
        return key._replace(objection=objection)

    def _objection(self, candidate: Candidate, choice: KeyChoice) -> str:
        """What the allow-list or the schema says against a key."""
        if candidate.path[0] in self.tolerated:
            return "the allow-list shows that the builder ignores that key"
        if self.clues.tolerated is not None and candidate.path == USUAL_KEY:
            return ""  # the builder would refuse a key that it neither reads nor lists
        fields = host_fields(self.schema)
        others = [field.name for field in value_lists(self.schema) if field in fields]
        # A field may say more than the key does, as `resourceValues` for `resources`.
        word = candidate.path[-1].removesuffix("s")
        if others and not choice.wire_field and all(word not in plain(f.name) for f in fields):
            return f"the schema has {names_listed(others)} for them instead"
        return ""

    @cached_property
    def _example(self) -> Example | None:
        return commented_example(self.roster, self.declared)

    def _described(
        self, path: Keys, evidence: Evidence, rivals: tuple[str, ...], type: str, choice: KeyChoice
    ) -> Key:
        candidate = self.candidates.get(_plain(path))
        blocks = candidate.blocks if candidate and evidence is not Evidence.NONE else []
        choice = choice if path else choice._replace(style="mapping")
        key = describe_key(self.clues.reader, blocks, type, choice, self.fixed_names)
        is_open = not (key.shown or choice.style)
        is_string = ONE_STRING in {block.style for block in blocks}
        example = self._example if is_open or (is_string and not key.separator) else None
        if example and _plain(example.path) == _plain(path):
            shows = describe_key(example.reader, [example.block], type, choice, self.fixed_names)
            if is_open:
                key = shows._replace(shown=False, style_evidence=Evidence.COMMENT)
            key = key._replace(separator=key.separator or shows.separator)
        return key._replace(path=self.spelled(path), evidence=evidence, rivals=rivals)

    def _evident(
        self, candidates: list[Candidate], type: str, choice: KeyChoice
    ) -> tuple[list[Candidate], Evidence]:
        """The keys with the strongest claim to values of this type. One alone settles it."""
        giving = [each for each in candidates if self._types(each, bare=False)]
        giving = [each for each in giving if not self._is_fixed(each)] or giving
        typed = [each for each in candidates if each.named_type == type and each.says_resource]
        showing = [
            each
            for each in candidates
            if type in self._types(each, bare=type == BOOLEAN)
            and (each.says_resource or self._is_pure(each))
            and (type == BOOLEAN or any(each is other for other in giving))
        ]
        general = [each for each in giving if each.named_type in (None, type or NUMERIC)]
        if general and not any(each.says_resource or self._is_pure(each) for each in general):
            # A match among other data is as weak as a key that only has the right name.
            general += [each for each in candidates if each.says_resource and not each.values]
        general = _narrowed(general)
        if len(general) == 1 and not typed and (len(showing) != 1 or showing[0] is general[0]):
            return general, Evidence.VALUES
        if found := _narrowed(typed or showing or general):
            return found, Evidence.VALUES
        return ([], Evidence.NONE) if giving else self._without_values(candidates, choice)

    def _without_values(
        self, candidates: list[Candidate], choice: KeyChoice
    ) -> tuple[list[Candidate], Evidence]:
        """The best claim when no host gives a value to a declared resource."""
        named = [each for each in candidates if says_resource(each.path[-1])]
        named = [each for each in named if not self._is_fixed(each)]
        if styled := [each for each in named if each.has_values]:
            return _narrowed(styled), Evidence.VALUES
        fields = {plain(field.name) for field in value_lists(self.schema)}
        if choice.wire_field:
            fields = {plain(choice.wire_field.rpartition(".")[2])}
        empty = [each for each in candidates if not each.values or each.says_resource]
        if matched := [each for each in empty if each.path[-1] in fields]:
            return _narrowed(matched), Evidence.SCHEMA
        if named := named or [each for each in candidates if self._types(each, bare=True)]:
            return named, Evidence.NAME
        return [], Evidence.NONE

    def _types(self, candidate: Candidate, bare: bool) -> set[str]:
        """The types of the resources that it gives values to, or with `bare` also names."""
        return {
            self.declared[name]
            for name, node in candidate.values.items()
            if name in self.declared
            and (candidate.says_resource or name not in self.clues.resources.dynamic)
            and (bare if type(node) is BareName else not node.is_null())
        }

    def _is_weak(self, candidate: Candidate, type: str) -> bool:
        """Whether a resource's name may stand here by chance, as `rack` does in `location`."""
        in_schema = any(plain(f.name) == candidate.path[-1] for f in value_lists(self.schema))
        if candidate.says_resource or in_schema:
            return False
        types = self._types(candidate, bare=type == BOOLEAN)
        declared = candidate.values.keys() & self.declared.keys()
        shows_type = type in types or UNTYPED in (type, *types) or NUMERIC in types
        return 2 * len(declared) <= len(candidate.values) or not shows_type

    def _is_pure(self, candidate: Candidate) -> bool:
        return candidate.values.keys() <= self.declared.keys()

    def _is_fixed(self, candidate: Candidate) -> bool:
        """Whether its names are all fields of the schema, so that it takes no other."""
        return bool(candidate.values) and self.fixed_names.issuperset(map(plain, candidate.values))

    def _refuse_second_key(self, path: Keys, evident: list[Candidate]) -> None:
        if evident and path and _plain(path) not in self.candidates:
            typed, real = ".".join(path), shown(".".join(self.spelled(evident[0].path)))
            message = f"no host has the key {shown(typed)}, and they hold values under {real}"
            remedy = f"Leave out --key, or say with --ignore-key that {real} holds no values."
            at = evident[0].blocks[0].node.start
            raise self.roster.document.stop("usage", at, message, remedy)

    def spelled(self, path: Keys) -> Keys:
        """The path as the file spells it, as far as the file has it."""
        for node in (*(record.node for record in self.roster.records), *self.roster.defaults):
            if path and (inside := mappings.peek(node).get(plain(path[0]))):
                rest = (found for found, _ in walk(inside) if _plain(found) == _plain(path[1:]))
                if (found := next(rest, None)) is not None:
                    return mappings.key_of(node, plain(path[0])).value, *map(str, found)
        return (*self.spelled(path[:-1]), path[-1]) if path else ()


def _plain(path: Path) -> Keys:
    return tuple(plain(str(step)) for step in path)


def _narrowed(candidates: list[Candidate]) -> list[Candidate]:
    """The one whose name settles it, if there is one, else all."""
    named = [each for each in candidates if each.says_resource]
    usual = [each for each in named if each.path[0] == USUAL_KEY[0]]
    return next((some for some in (named, usual) if len(some) == 1), candidates)
