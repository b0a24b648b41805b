"""What the builder proof showed, in words. "Proved" is said only of what could have failed."""

from collections.abc import Sequence

from migrate.builder.expected_output import ExpectedOutput, type_of
from migrate.builder.explanation import differences_in_brief, differences_in_full, shortened
from migrate.builder.judgement import Judgement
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
    return _not_proved(
        "the --verify command passed, but no schema was found; name it with --schema"
    )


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
    with_values = [output for output in outputs if _has_values(output.expected)]
    sentences = [_found_in(output, len(clusters) > 1) for output in with_values]
    detail = ". ".join(gaps + sentences)
    if not detail:
        return _not_proved("no host has a value to look for")
    if gaps or any(output.diff.not_compared for output in outputs):
        return _not_proved(detail)
    return Proof(ran=True, proved=True, detail=detail)


def _clusters_lacking_a_message(
    outputs: Sequence[MatchedOutput], clusters: Sequence[ExpectedOutput]
) -> list[str]:
    """The hosts files whose values no message has been checked for.

    A run that edits some hosts files has nothing to prove about the others.
    """
    covered = {output.expected.hosts_path for output in outputs if _has_values(output.expected)}
    edited = [cluster for cluster in clusters if cluster.change]
    relevant = edited or clusters
    with_values = [each.hosts_path for each in relevant if _has_values(each)]
    return [path for path in with_values if path not in covered]


def _has_values(expected: ExpectedOutput) -> bool:
    return bool(expected.planned or expected.live)


def _found_in(output: MatchedOutput, has_several_clusters: bool) -> str:
    if not output.expected.change:
        return _live_values_found(output)
    values = counted(len(output.expected.planned), "value")
    if has_several_clusters:
        values += f" from {output.expected.hosts_path}"
    lists = listed(sorted({item.path for item in output.diff.arrived.values()}))
    sentence = f"{output.path} has the {values} in {lists}, and no other change"
    return ". ".join([sentence, *_items_without_example(output)])


def _items_without_example(output: MatchedOutput) -> list[str]:
    """For the types that had no live item, one new item of each shape, for the user to judge."""
    assert output.diff.examples
    sentences = {}
    for key, item in output.diff.arrived.items():
        type = type_of(output.expected.planned[key])
        shape = type, item.shape
        if type not in output.diff.examples.patterns and shape not in sentences:
            found = shortened(str(item))
            sentences[shape] = f"There was no live {type} item to compare with `{found}`"
    return list(sentences.values())


def _live_values_found(output: MatchedOutput) -> str:
    path, expected, diff = output
    if not diff.not_compared:
        values = counted(len(expected.live), "value")
        return f"{path} has the {values} that {expected.hosts_path} sets"
    names = names_listed(diff.not_compared)
    sentence = f"these could not be found as they are written, and were not compared: {names}"
    if found_count := sum(resource not in diff.not_compared for _, resource in expected.live):
        sentence += f". {path} has the {counted(found_count, 'other value')}"
    return sentence


def with_remarks(proof: Proof, lacked_maps: bool, was_unconfined: bool) -> Proof:
    """The verdict, with whatever was unusual about its builds."""
    sentences = [proof.detail]
    if lacked_maps:
        sentences.append(
            "The command passes only without the maps, so the first build was made in a copy, "
            "with every edit but that of hosts.yaml"
        )
    if was_unconfined:
        sentences.append(
            "The build in the copy was not confined, because this system has no Landlock, so it "
            "may have written files outside the checkout"
        )
    return proof._replace(detail=". ".join(sentences))


def message_summary(output: MatchedOutput, is_for_program: bool) -> MessageSummary:
    """How a message changes: every difference for a program, and in brief for a person."""
    path, expected, diff = output
    ignored = list(diff.ignored)
    if not is_for_program:  # A person has seen the plan's values under "Goes live".
        return MessageSummary(path, expected.hosts_path, [], differences_in_brief(output), ignored)
    changes: list[tuple[str, str, str | None, str | None]] = []
    for host, resource in diff.arrived:
        changes.append((host, resource, None, str(expected.planned[host, resource])))
    for difference in diff.harmed:
        changes.append((difference.host, difference.resource, difference.before, difference.after))
    return MessageSummary(path, expected.hosts_path, changes, differences_in_full(output), ignored)
