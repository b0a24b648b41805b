"""What the builder proof showed, in words. "Proved" is said only of what could have failed."""

from collections.abc import Sequence

from migrate.builder.expected_output import ExpectedOutput
from migrate.builder.judgement import Judgement, differences_in_brief, unfound_by_type
from migrate.builder.matching import MatchedOutput
from migrate.reports.report import MessageSummary, Proof
from migrate.wording import counted, listed, names_listed


def _not_proved(detail: str) -> Proof:
    return Proof(ran=True, proved=False, detail=detail)


def _approved(detail: str) -> Proof:
    return Proof(ran=True, proved=False, detail=detail, approved=True)


def without_schema(is_switched_off: bool) -> Proof:
    """The verdict on a command whose output could not be decoded."""
    if is_switched_off:
        return _not_proved("the --verify command passed; --no-wire skips the rest")
    return _not_proved("the --verify command passed, but there is no schema")


def without_message(judgement: Judgement) -> Proof:
    if judgement.approved:
        return _approved("the command passed, but wrote no message")
    return _not_proved("the --verify command wrote no message")


def builder_proof(
    outputs: Sequence[MatchedOutput], clusters: Sequence[ExpectedOutput], judgement: Judgement
) -> Proof:
    """The verdict on the messages that were read."""
    if judgement.findings:
        return _not_proved("the message is not what it should be")
    gaps = []
    if uncovered := _clusters_lacking_a_message(outputs, clusters):
        gaps.append(f"no message is from {listed(uncovered)}")
    if judgement.approved:
        accepted = f"you accepted {counted(judgement.approved, 'difference')}"
        return _approved(". ".join([*gaps, accepted]))
    with_values = [output for output in outputs if output.expected.values]
    sentences = [_found_in(output, len(clusters) > 1) for output in with_values]
    detail = ". ".join(gaps + sentences)
    if not detail:
        return _not_proved("no host has a value to look for")
    if gaps or any(output.diff.unfound for output in outputs):
        return _not_proved(detail)
    return Proof(ran=True, proved=True, detail=detail)


def _clusters_lacking_a_message(
    outputs: Sequence[MatchedOutput], clusters: Sequence[ExpectedOutput]
) -> list[str]:
    """The hosts files whose values no message has been checked for.

    A run that edits some hosts files has nothing to prove about the others.
    """
    covered = {output.expected.hosts_path for output in outputs if output.expected.values}
    edited = [cluster for cluster in clusters if cluster.change]
    relevant = edited or clusters
    with_values = [each.hosts_path for each in relevant if each.values]
    return [path for path in with_values if path not in covered]


def _found_in(output: MatchedOutput, has_several_clusters: bool) -> str:
    path, expected, diff = output
    if expected.change:
        values = counted(expected.new_value_count, "value")
        if has_several_clusters:
            values += f" from {expected.hosts_path}"
        return f"{path} has the {values}, and no other change"
    if not diff.unfound:
        values = counted(len(expected.values), "value")
        return f"{path} has the {values} that {expected.hosts_path} sets"
    by_type = unfound_by_type(output).items()
    unfound = ", ".join(f"{type} ({names_listed(names)})" for type, names in by_type)
    sentence = f"cannot find these values as written: {unfound}"
    if found_count := sum(resource not in diff.unfound for _, resource in expected.values):
        sentence += f". {path} has the {counted(found_count, 'other value')}"
    return sentence


def message_summary(output: MatchedOutput, is_for_program: bool) -> MessageSummary:
    """How a message changes: every difference for a program, and in brief for a person."""
    path, expected, diff = output
    if not is_for_program:
        noisy_fields = list(dict.fromkeys(difference.field for difference in diff.noise))
        # A person has seen the plan's values under "Goes live".
        return MessageSummary(
            path, expected.hosts_path, [], differences_in_brief(output), noisy_fields
        )
    changes: list[tuple[str, str, str | None, str | None]] = []
    for (host, resource), value in expected.values.items():
        if (host, resource) in diff.arrived:
            changes.append((host, resource, None, str(value.sample)))
    for difference in diff.harmed:
        changes.append((difference.host, difference.resource, difference.before, difference.after))
    unexplained = list(map(str, diff.unexplained))
    return MessageSummary(
        path, expected.hosts_path, changes, unexplained, list(map(str, diff.noise))
    )
