"""Deciding under which key, and in which style, hosts hold the values of each type.

    - name: node01
      Custom_Resources: [ssd, slots=8]
    - name: node02

For every type, `KeyFinder.keys` gives the path `Custom_Resources`, spelled as the file spells it,
in the `tokens` style, with "hosts' values" as the evidence. So node02 would gain
`Custom_Resources: [gpus=4]`.

A key that the files leave open is no error here, since a run may have nothing to write under it.
The `Key` says what is open, in its `rivals`, its `objection` or its lack of `styles`.
"""

from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.roster import Roster
from migrate.cluster.styles import ONE_STRING, ValueBlock
from migrate.layout.clues import Clues
from migrate.layout.key_ranking import USUAL_KEY, Ranking, is_for_other_data, rank_keys
from migrate.layout.possible_keys import PossibleKey, find_possible_keys
from migrate.layout.value_format import KeyChoice, describe_key
from migrate.vocabulary import BOOLEAN, NUMERIC, STRING, UNTYPED, plain
from migrate.wording import option, shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Node
from migrate.yamltext.paths import WHOLE, Keys, Path, walk

if TYPE_CHECKING:
    from migrate.layout.commented_examples import Example


class KeyFinder:
    """Scans the hosts once, and then answers for any number of choices that the builder tries."""

    def __init__(self, roster: Roster, clues: Clues) -> None:
        self.roster = roster
        self.clues = clues
        self.schema = clues.schema
        self.possible_keys: dict[Keys, PossibleKey] = {}
        for key in find_possible_keys(clues, roster.all_fields()):
            self.possible_keys[key.path] = key
        # The possible keys that neither their name nor --ignore-key rules out.
        self.eligible_keys = [key for key in self.possible_keys.values() if not key.is_ruled_out]

    def keys(self, choice: KeyChoice) -> dict[str, Key]:
        """The key for each type of resource."""
        if choice.key and choice.evidence is Evidence.OPTION:
            self._refuse_new_key_beside_one_in_use(_path_of(choice.key), choice.wire_field)
        types = (NUMERIC, STRING, BOOLEAN, UNTYPED)
        return {resource_type: self._key_for(resource_type, choice) for resource_type in types}

    def _key_for(self, resource_type: str, choice: KeyChoice) -> Key:
        """Try each kind of evidence, strongest first."""
        ranking = rank_keys(self.clues, self.eligible_keys, resource_type, choice.wire_field)

        # 1. --key, or a trial of the builder. A trial leaves a type whose key is settled alone.
        is_needless_trial = choice.evidence is Evidence.BUILDER and ranking.is_settled
        if choice.key and not is_needless_trial:
            return self._describe(_path_of(choice.key), choice.evidence, resource_type, choice)

        # 2. Hosts' values, or the schema. A comment cannot override an objection to them either.
        if ranking.evidence in (Evidence.VALUES, Evidence.SCHEMA) or ranking.objection:
            return self._best_ranked(ranking, resource_type, choice)

        # 3. A commented-out example, unless the builder ignores its key.
        example = self._example
        if example and plain(example.path[0]) not in (self.clues.tolerated or ()):
            return self._from_example(example, resource_type, choice)

        # 4. A key that has little more than a likely name.
        if ranking.keys:
            return self._best_ranked(ranking, resource_type, choice)

        # 5. Nothing. The usual key is then accepted only if --style says how to write under it.
        evidence = Evidence.NAME if choice.style else Evidence.NONE
        return self._describe((USUAL_KEY,), evidence, resource_type, choice)

    def _best_ranked(self, ranking: Ranking, resource_type: str, choice: KeyChoice) -> Key:
        """The ranking's first key, with the others as its rivals."""
        best, *others = ranking.keys
        if ranking.may_be_chance:
            rivals = [USUAL_KEY]
        else:
            rivals = [self.dotted_name(other) for other in others]
        key = self._describe(best.path, ranking.evidence, resource_type, choice)
        return key._replace(rivals=tuple(rivals), objection=ranking.objection)

    def _from_example(self, example: "Example", resource_type: str, choice: KeyChoice) -> Key:
        """The example's key. Among other data it may be chance, so the usual key is a rival."""
        key = self._describe(example.path, Evidence.COMMENT, resource_type, choice)
        path = _plain_path(example.path)
        blocks = [example.block]
        if path in self.possible_keys:
            blocks += self.possible_keys[path].blocks
        if is_for_other_data(self.clues, PossibleKey(self.clues, path, blocks)):
            return key._replace(rivals=(USUAL_KEY,))
        return key

    def _refuse_new_key_beside_one_in_use(self, path: Keys, wire_field: str | None) -> None:
        """Stop if --key names a key that no host has, while hosts hold values under another."""
        # Most maps are Numeric. If hosts have only a key such as `stringResources`, none is in use.
        ranking = rank_keys(self.clues, self.eligible_keys, NUMERIC, wire_field)
        is_new_key = bool(path) and _plain_path(path) not in self.possible_keys
        if not is_new_key or ranking.evidence is not Evidence.VALUES:
            return
        in_use = ranking.keys[0]
        typed = ".".join(path)
        real = shown(self.dotted_name(in_use))
        ignoring = option("--ignore-key", in_use.path[-1])
        message = f"--key names {shown(typed)}, which no host has; they hold values under {real}"
        remedy = f"Leave out --key, or add `{ignoring}` if {real} is not for resource values."
        raise self.roster.document.stop("usage", in_use.blocks[0].node.start, message, remedy)

    def _describe(
        self, path: Keys, evidence: Evidence, resource_type: str, choice: KeyChoice
    ) -> Key:
        """The key at this path, with the style in which values are written under it."""
        blocks: list[ValueBlock] = []
        possible = self.possible_keys.get(_plain_path(path))
        if possible and evidence is not Evidence.NONE:
            blocks = possible.blocks
        if not path:
            choice = choice._replace(style="mapping")  # The values are the host's own fields.
        schema_names = self.clues.schema_names
        key = describe_key(self.clues.reader, blocks, resource_type, choice, schema_names)

        # What the hosts do not show, a commented-out example under the same key may.
        lacks_style = not key.shown and not choice.style
        lacks_separator = not key.separator and _has_a_string(blocks)
        if lacks_style or lacks_separator:
            example = self._describe_example(path, resource_type, choice)
            if example and lacks_style:
                key = example._replace(shown=False, style_evidence=Evidence.COMMENT)
            elif example:
                key = key._replace(separator=example.separator)
        return key._replace(path=self._as_spelled(path), evidence=evidence)

    def _describe_example(self, path: Keys, resource_type: str, choice: KeyChoice) -> Key | None:
        """The style of the commented-out example, if there is one for this path."""
        example = self._example
        if not example or _plain_path(example.path) != _plain_path(path):
            return None
        schema_names = self.clues.schema_names
        return describe_key(example.reader, [example.block], resource_type, choice, schema_names)

    @cached_property
    def _example(self) -> "Example | None":
        # Imported late: a run whose hosts have values does not need it.
        from migrate.layout.commented_examples import commented_example

        return commented_example(self.roster, self.clues)

    def dotted_name(self, key: PossibleKey) -> str:
        """The key as a user would give it to --key, such as `Resources.custom`."""
        return ".".join(self._as_spelled(key.path))

    def _as_spelled(self, path: Keys) -> Keys:
        """The path in the file's own spelling. Keys that no host has yet stay as they are."""
        if not path:
            return ()
        plain_path = _plain_path(path)
        hosts = (record.node for record in self.roster.records)
        for record in chain(hosts, self.roster.defaults):
            spelled = _spelling_in(record, plain_path)
            if spelled:
                return spelled
        return (*self._as_spelled(path[:-1]), path[-1])


def _spelling_in(record: Node, path: Keys) -> Keys | None:
    """How this record spells a plain path, or None if it does not have the whole path."""
    first_key = path[0]
    field = mappings.peek(record).get(first_key)
    if field is None:
        return None
    for inner_path, _ in walk(field):
        if _plain_path(inner_path) == path[1:]:
            return (mappings.key_of(record, first_key).value, *map(str, inner_path))
    return None


def _path_of(dotted_name: str) -> Keys:
    if dotted_name == WHOLE:
        return ()
    return tuple(dotted_name.split("."))


def _plain_path(path: Path) -> Keys:
    return tuple(plain(str(step)) for step in path)


def _has_a_string(blocks: list[ValueBlock]) -> bool:
    return ONE_STRING in {block.style for block in blocks}
