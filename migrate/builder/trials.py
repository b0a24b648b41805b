"""Letting the builder choose among edits, where the files do not show how to write a value.

If no host has a value yet, these edits and more are built in a copy, one after the other:

    resources: {gpus: 4}                    the builder ignores it
    resources: [gpus=4]                     the build fails
    resources: [{name: gpus, value: 4}]     the message gains gpus = 4 and nothing else: chosen

A value that arrives as text is weaker evidence, because a builder may copy any text into the
message without understanding it. Such an edit is chosen only if nothing better turns up.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

from migrate.builder.builds import Builder
from migrate.builder.comparison import Comparison
from migrate.builder.expected_output import ExpectedOutput
from migrate.builder.items import Form, Item, fields_holding
from migrate.builder.message_tree import texts_in
from migrate.proofs.wire_values import Sample
from migrate.repository.schema_fields import SchemaField, typed_places

_Plan = TypeVar("_Plan")
_MOST_EDITS = 60


class TrialEdit(NamedTuple, Generic[_Plan]):
    """An edit of hosts.yaml to try."""

    label: str  # edits that differ only in quotes or in copied values have the same label
    plan: _Plan
    expected: ExpectedOutput
    guesses_punctuation: bool  # it has a separator or parentheses that no file or option shows


class _Trial(NamedTuple, Generic[_Plan]):
    """An edit that built, and that changed a message."""

    edit: TrialEdit[_Plan]
    diff: Comparison
    token_strings: frozenset[str]  # the message's new texts that mention a planned resource


class _Outcome(Enum):
    """How well a trial shows that its edit is the right one."""

    PROVED = auto()
    AS_TEXT = auto()  # it may be right, but an edit that sends numbers would be better
    PASSED_ALONG = auto()  # as tokens, although the schema has a proper place for values
    INEXACT = auto()


class TrialResult(NamedTuple, Generic[_Plan]):
    """The plan that the builder settled on, or else what stood in the way."""

    plan: _Plan | None
    tried: int = 0
    only_passed_along: bool = False  # the values arrived, but as text that nothing has checked
    rivals: tuple[str, ...] = ()  # the labels of several edits that each change the message


def choose_edit(
    builder: Builder,
    paths: list[str],
    edits: Iterable[TrialEdit[_Plan]],
    mend: Callable[[TrialEdit[_Plan], Comparison], TrialEdit[_Plan] | None],
    schema: list[SchemaField],
) -> TrialResult[_Plan]:
    """Build each edit until one is proved. `paths` are the cluster's messages.

    If an edit harms a live value, `mend` is asked for a variant of it that may not.
    """
    trials: dict[_Outcome, list[_Trial[_Plan]]] = {outcome: [] for outcome in _Outcome}
    tried = 0
    for edit in islice(edits, _MOST_EDITS):
        tried += 1
        trial = _try(builder, paths, edit)
        while trial and trial.diff.harmed and (mended := mend(trial.edit, trial.diff)):
            trial = _try(builder, paths, mended)
        if not trial:
            continue
        outcome = _weigh(trial, schema)
        if outcome is _Outcome.PROVED:
            return TrialResult(trial.edit.plan, tried)
        trials[outcome].append(trial)
    return _best_of_the_rest(trials, tried)


def _try(builder: Builder, paths: list[str], edit: TrialEdit[_Plan]) -> _Trial[_Plan] | None:
    """Build an edit and take it back. None if the build fails, or if no message changes."""
    assert edit.expected.change
    before = builder.first_messages()
    builder.write([*builder.first_build_edits, edit.expected.change])
    after = builder.try_build(f"with {edit.label}")
    trials = []
    for path in paths:
        if after is None:
            break
        diff = builder.diff(path, before, after, edit.expected)
        if not diff.has_changed:
            continue
        texts: set[str] = set()
        if edit.guesses_punctuation:
            texts = set(texts_in(after[path].messages)) - set(texts_in(before[path].messages))
        trials.append(_Trial(edit, diff, _mentioning_resources(texts, edit.expected)))
    builder.restore()
    return max(trials, key=lambda trial: trial.diff.is_exact, default=None)


def _mentioning_resources(texts: set[str], expected: ExpectedOutput) -> frozenset[str]:
    resources = {resource for _, resource in expected.planned}
    mentioning = set()
    for text in texts:
        if any(name in text for name in resources):
            mentioning.add(text)
    return frozenset(mentioning)


def _weigh(trial: _Trial[_Plan], schema: list[SchemaField]) -> _Outcome:
    if not trial.diff.is_exact:
        return _Outcome.INEXACT
    outcome = _Outcome.PROVED
    planned = trial.edit.expected.planned
    arrived = {(planned[key], item) for key, item in trial.diff.arrived.items()}
    for sample, item in arrived:
        if not _came_as_text(sample, item):
            continue
        # For each other list that could take the values, whether it has a field for numbers.
        other_places = typed_places(schema, item.path.replace("[*]", ""))
        if other_places and item.is_token and not _has_live_values(item.path, trial.diff):
            return _Outcome.PASSED_ALONG
        if any(other_places):
            outcome = _Outcome.AS_TEXT
    is_in_a_string = any(
        item.form in (Form.TOKEN_IN_TEXT, Form.WORD_IN_TEXT) for _, item in arrived
    )
    if trial.edit.guesses_punctuation and is_in_a_string:
        return _Outcome.AS_TEXT
    return outcome


def _came_as_text(sample: Sample, item: Item) -> bool:
    """Whether a number came as text, or a number or a String as a token."""
    if sample.boolean is not None:
        return False
    if sample.number is None:
        return item.is_token
    values = dict(item.fields)
    return all(isinstance(values[field], str) for field in fields_holding(sample, item))


def _has_live_values(path: str, diff: Comparison) -> bool:
    """Whether values, and not only the names of flags, travel in this list already."""
    assert diff.examples
    patterns = chain.from_iterable(diff.examples.patterns.values())
    return any(pattern.example.path == path and pattern.value_fields for pattern in patterns)


def _best_of_the_rest(
    trials: dict[_Outcome, list[_Trial[_Plan]]], tried: int
) -> TrialResult[_Plan]:
    if as_text := trials[_Outcome.AS_TEXT]:
        # If each punctuation gives another message, the builder has checked none of them.
        strings = {each.token_strings for each in as_text if each.edit.guesses_punctuation}
        if len(strings) > 1:
            return TrialResult(None, tried, only_passed_along=True)
        return TrialResult(as_text[0].edit.plan, tried)
    if trials[_Outcome.PASSED_ALONG]:
        return TrialResult(None, tried, only_passed_along=True)
    inexact = trials[_Outcome.INEXACT]
    labels = tuple(dict.fromkeys(trial.edit.label for trial in inexact))
    if len(labels) != 1:
        return TrialResult(None, tried, rivals=labels)
    # The builder reads only this edit. The proof will show what else it does with it.
    best = min(inexact, key=lambda trial: trial.diff.is_harmful)
    return TrialResult(best.edit.plan, tried)
