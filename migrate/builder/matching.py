"""Making the edits, building, and working out which cluster each message is about.

With one cluster, every message is about it. With several, a message may be about any cluster whose
hosts it names, and two clusters may have the same hosts:

    out/east.bin names cn[01-40]       east/hosts.yaml has cn[01-40]
    out/west.bin names cn[01-40]       west/hosts.yaml has cn[01-40]

Such clusters are edited in separate rounds, with a build after each. The message that changes when
east/hosts.yaml is edited is east's.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from migrate.builder.builds import Builder
from migrate.builder.comparison import Comparison, compare
from migrate.builder.decoder import Built
from migrate.builder.expected_output import ExpectedOutput
from migrate.builder.message_tree import Messages
from migrate.builder.noise import Noise
from migrate.builder.presence import look_for_values
from migrate.findings import Stop
from migrate.text.edits import Change


class MatchedOutput(NamedTuple):
    """A built file, the cluster that it is about, and how it differs from what is expected."""

    path: str
    expected: ExpectedOutput
    diff: Comparison


class _Claimants(NamedTuple):
    """The clusters that one message could be about, the most alike first."""

    every: list[ExpectedOutput]  # it names some of their hosts
    likely: list[ExpectedOutput]  # they overlap its hosts at least half as much as the best one


def match_outputs(
    builder: Builder, clusters: Sequence[ExpectedOutput], changes: Sequence[Change]
) -> list[MatchedOutput]:
    """Write the changes, and compare each message with what its cluster expects."""
    latest = builder.first_messages()
    claimants = {path: _claimants(file.messages, clusters) for path, file in latest.items()}
    matched: list[MatchedOutput] = []
    waiting = list(changes)
    rounds = _rounds(clusters, claimants) if changes else []
    if len(rounds) > 1 and builder.first_build_edits:
        message = "the --verify command fails as long as the maps are there"
        remedy = (
            "These clusters share host names, so they are built one at a time, before any map "
            "goes. Leave the step that rejects the maps out of --verify, and run it afterwards."
        )
        raise Stop.at("verify-failed", None, message, remedy)
    for edited in rounds:
        # The other files, such as resources.yaml, go with the last round.
        edits = waiting if edited is rounds[-1] else _edits_of(edited)
        waiting = [change for change in waiting if change not in edits]
        builder.write(edits)
        builder.forget_control()
        earlier = latest
        latest = builder.build("after the change", partial(_split_ahead, earlier, claimants))
        for path in latest:
            expected = _expected_in_round(claimants[path].every, edited, clusters[0])
            diff = builder.diff(path, earlier, latest, expected)
            if diff.has_changed:
                matched.append(MatchedOutput(path, expected, diff))
    _reassign_duplicates(matched, claimants, latest)
    return matched + _unchanged_outputs(matched, claimants, latest, builder.are_messages_named)


def _split_ahead(built: Built, claimants: dict[str, _Claimants]) -> None:
    """Use the wait for a build to take apart the messages that it will be compared with."""
    for path, file in built.items():
        for cluster in claimants[path].likely:
            file.split(cluster.names)


def _claimants(messages: Messages, clusters: Sequence[ExpectedOutput]) -> _Claimants:
    if len(clusters) == 1:  # the usual case needs no walk through the whole message
        named = list(clusters) if clusters[0].names.any_host_in(messages) else []
        return _Claimants(named, named)
    hosts = {each.hosts_path: set(each.names.hosts_in(messages)) for each in clusters}
    every_host = set().union(*hosts.values())
    likeness = {}
    for each in clusters:
        either = every_host | each.names.index.by_name.keys()
        likeness[each.hosts_path] = len(hosts[each.hosts_path]) / max(len(either), 1)
    named = [each for each in clusters if hosts[each.hosts_path]]
    named.sort(key=lambda each: -likeness[each.hosts_path])
    best = max(likeness.values(), default=0)
    return _Claimants(named, [each for each in named if 2 * likeness[each.hosts_path] >= best])


def _paths(clusters: Sequence[ExpectedOutput]) -> set[str]:
    return {each.hosts_path for each in clusters}


def _edits_of(clusters: Sequence[ExpectedOutput]) -> list[Change]:
    return [each.change for each in clusters if each.change]


def _rounds(
    clusters: Sequence[ExpectedOutput], claimants: dict[str, _Claimants]
) -> list[list[ExpectedOutput]]:
    """The clusters to edit, in rounds. No message names hosts of two clusters in one round."""
    rivals = [_paths(each.every) for each in claimants.values()]
    rounds: list[list[ExpectedOutput]] = [[]]
    for cluster in clusters:
        if not cluster.change:
            continue
        own_rivals = set().union(*(paths for paths in rivals if cluster.hosts_path in paths))
        for edited in rounds:
            if own_rivals.isdisjoint(_paths(edited)):
                edited.append(cluster)
                break
        else:
            rounds.append([cluster])
    return rounds


def _expected_in_round(
    claimants: list[ExpectedOutput], edited: list[ExpectedOutput], fallback: ExpectedOutput
) -> ExpectedOutput:
    """What to expect of a message. If none of its clusters was edited, it must stay as it was."""
    for cluster in claimants:
        if cluster.hosts_path in _paths(edited):
            return cluster
    unedited = claimants[0] if claimants else fallback
    return unedited._replace(planned={}, change=None)


def _edited_clusters(matched: Sequence[MatchedOutput]) -> set[str]:
    """The clusters whose edit is matched with a message."""
    return {each.expected.hosts_path for each in matched if each.expected.change}


def _reassign_duplicates(
    matched: list[MatchedOutput], claimants: dict[str, _Claimants], latest: Built
) -> None:
    """Give a cluster's second message to a likely cluster that has none, which will then fail.

    Otherwise a command that builds east twice by mistake would seem not to concern west.
    """
    for index, output in enumerate(matched):
        if not output.expected.change:
            continue
        is_second = output.expected.hosts_path in _edited_clusters(matched[:index])
        candidates = claimants[output.path]
        if is_second and _edited_but_unmatched(candidates.likely, matched):
            matched[index] = _match_unchanged(output.path, latest, candidates, matched)


def _edited_but_unmatched(
    clusters: list[ExpectedOutput], matched: Sequence[MatchedOutput]
) -> list[ExpectedOutput]:
    covered = _edited_clusters(matched)
    edited = [each for each in clusters if each.change]
    return [each for each in edited if each.hosts_path not in covered]


def _unchanged_outputs(
    matched: list[MatchedOutput], claimants: dict[str, _Claimants], latest: Built, is_strict: bool
) -> list[MatchedOutput]:
    """The messages that no edit changed, each with its likeliest cluster."""
    changed_paths = {each.path for each in matched}
    unchanged = []
    for path, candidates in claimants.items():
        if candidates.every and path not in changed_paths:
            unchanged.append(_match_unchanged(path, latest, candidates, matched))
    if is_strict:
        return unchanged
    # A build may write other files that name hosts. If a cluster has its message, ignore those.
    settled = {each.expected.hosts_path for each in matched + unchanged if _is_its_message(each)}
    kept = []
    for output in unchanged:
        if _is_its_message(output) or output.expected.hosts_path not in settled:
            kept.append(output)
    return kept


def _is_its_message(output: MatchedOutput) -> bool:
    """Whether the message changed with the cluster's edit, or has the values of an unedited one."""
    diff = output.diff
    if diff.has_changed:
        return bool(output.expected.change)
    return not (output.expected.change or diff.lost)


def _match_unchanged(
    path: str, latest: Built, claimants: _Claimants, matched: Sequence[MatchedOutput]
) -> MatchedOutput:
    """Pick the cluster for an output that did not change.

    An edited cluster that still has no message comes first: this one should have changed for it.
    """
    choices = _edited_but_unmatched(claimants.likely, matched)[:1]
    if not choices:
        choices = [each for each in claimants.likely if not each.change]
    if not choices:
        choices = claimants.likely
    outputs = []
    for expected in choices:
        message = latest[path].split(expected.names)
        if expected.change:
            diff = compare(message, message, expected, Noise())
        else:
            diff = look_for_values(message, expected)
        outputs.append(MatchedOutput(path, expected, diff))
    return min(outputs, key=_misfit)


def _misfit(output: MatchedOutput) -> tuple[int, int]:
    """Less is better: few values that are missing, and then many that are expected."""
    return len(output.diff.lost), -len(output.expected.live)
