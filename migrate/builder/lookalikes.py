"""Recognizing a list that only seems to carry hosts' values.

A real message has many lists with hosts and small numbers in them. Suppose that cn01 has `gpus: 1`:

    hosts  = [(name = "cn01", resources = ["slots=8", "gpus=1"]), (name = "cn02", resources = [])]
    queues = [(name = "gpus", priority = 1, hosts = ["cn01", "cn02"])]

The queue reads like an LSF instance of gpus. But it gives cn02 a value that no file does, and it
adds nothing to the fuller list `resources`. So it is a lookalike: a new value need not be in it,
and one that is only there has not arrived.
"""

from collections.abc import Mapping, Sequence, Set

from migrate.builder.cells import CellGroup, is_empty
from migrate.builder.expected_output import ExpectedOutput, Owner, is_zero, type_of
from migrate.builder.sightings import Sighting

# For each group, the owners whose value it has as written.
Evidence = Mapping[CellGroup, Set[Owner]]


def evidence_in(sightings: list[Sighting]) -> Evidence:
    """A 0 is found everywhere, so it is left out."""
    evidence: dict[CellGroup, set[Owner]] = {}
    for sighting in sightings:
        if sighting.shows_value and not is_zero(sighting.sample):
            evidence.setdefault(sighting.group, set()).update(sighting.owners)
    return evidence


def lookalikes(evidence: Evidence, expected: ExpectedOutput) -> set[CellGroup]:
    """The groups that agree with the files no better than chance would.

    A host's own list that names its resources is kept unless a fuller one has them too.
    """
    # Fields that are named after resources count together, as a list would.
    by_pattern: dict[str, set[Owner]] = {}
    for group, shown in evidence.items():
        by_pattern.setdefault(group.scope.pattern, set()).update(shown)
    found = set()
    for group, shown in evidence.items():
        others = [owners for key, owners in by_pattern.items() if key != group.scope.pattern]
        if _is_lookalike(group, shown, others, expected):
            found.add(group)
    return found


def _is_lookalike(
    group: CellGroup, shown: Set[Owner], others: Sequence[Set[Owner]], expected: ExpectedOutput
) -> bool:
    fuller = [other for other in others if _is_covered_by(shown, other)]
    if any(_disagrees(group, shown, other, expected) for other in fuller):
        return True
    if not group.scope.follows_numbers:
        # Queues and limits must not pass for the home of a type whose real list cannot be read.
        is_weak = len(shown) == 1 or _disagrees(group, shown, shown, expected)
        return (
            is_weak and group.is_at_top and _lacks_most_of_its_type(group, shown, others, expected)
        )
    # Any small number can be taken for a reference, so a single value may well be chance.
    if len(shown) == 1 and (fuller or _lacks_most_of_its_type(group, shown, others, expected)):
        return True
    # A fixed position with no value may still have a threshold, which is no disagreement.
    return not group.scope.has_fixed_positions and _disagrees(group, shown, shown, expected)


def _is_covered_by(shown: Set[Owner], other: Set[Owner]) -> bool:
    """Whether the other group has more values, and has some for each of these hosts and resources.

    That is not so if each type of value, or each kind of host, has a list of its own.
    """
    if len(other) <= len(shown):
        return False
    return _resources(shown) <= _resources(other) and _hosts(shown) <= _hosts(other)


def _lacks_most_of_its_type(
    group: CellGroup, shown: Set[Owner], others: Sequence[Set[Owner]], expected: ExpectedOutput
) -> bool:
    """Whether it has no item for most live values of its type, apart from those found elsewhere."""
    types = {type_of(value.sample) for owner, value in expected.live.items() if owner in shown}
    sought = {owner for owner, value in expected.live.items() if type_of(value.sample) in types}
    sought = sought.difference(*others)
    with_item = sought.intersection(group.owners_of(group.before))
    return 2 * len(with_item) < len(sought)


def _disagrees(
    group: CellGroup, shown: Set[Owner], fuller: Set[Owner], expected: ExpectedOutput
) -> bool:
    """Whether a group disagrees with the files at least as often as it agrees with them."""
    resources = _resources(shown)
    should_have = {(host, resource) for host, resource in fuller if resource in resources}
    should_lack = set()
    for place, cell in group.before.items():
        owner = group.owners[place]
        if cell[0] and is_empty(cell[0]):
            continue
        if owner in fuller:
            should_have.add(owner)
        elif _has_no_value(owner, expected):
            should_lack.add(owner)
    disagreements = (should_have | should_lack) - shown
    return len(disagreements) >= len(shown)


def _has_no_value(owner: Owner, expected: ExpectedOutput) -> bool:
    """Whether the files gave this host no value for this resource in the first build."""
    host, resource = owner
    if not host or not resource or resource in expected.inherited or resource in expected.unvalued:
        return False
    return owner not in expected.live


def _hosts(owners: Set[Owner]) -> set[str]:
    return {host for host, _ in owners}


def _resources(owners: Set[Owner]) -> set[str]:
    return {resource for _, resource in owners}
