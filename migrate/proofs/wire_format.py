"""Writing values with pycapnp, and reading them back. Runs in the pycapnp child."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import capnp

from migrate.cluster.tokens import split_token
from migrate.proofs import wire_shape
from migrate.proofs.wire_shape import Member, NotUnderstood, Shape
from migrate.proofs.wire_values import Received, Sample, SchemaFiles, Trial, matches

_NO_LIMIT = 2**62


def try_values(
    files: SchemaFiles, field: str | None, by_key: dict[str, list[Sample]]
) -> dict[str, Trial]:
    """For each key of the hosts, whether its samples come back as they went in."""
    trials: dict[str, Trial] = {}
    for key, samples in by_key.items():
        try:
            shape = wire_shape.find_shape(wire_shape.load_structs(files), key, field)
            trials[key] = _try(shape, samples)
        except NotUnderstood as reason:
            trials[key] = Trial("", {}, False, *reason.args)
    return trials


def _try(shape: Shape, samples: list[Sample]) -> Trial:
    attempts = {sample: _attempts(shape, sample) for sample in samples}
    for turn in range(len(shape.members)):
        sent = [(sample, own[turn]) for sample, own in attempts.items() if turn < len(own)]
        for sample in _surviving(shape, sent):
            del attempts[sample]
    misfits = {
        sample: " or ".join(dict.fromkeys(map(str, members or shape.members)))
        for sample, members in attempts.items()
    }
    is_numeric = any(member.family in ("int", "uint", "float") for member in shape.members)
    return Trial(str(shape), misfits, not is_numeric)


def _attempts(shape: Shape, sample: Sample) -> list[Member]:
    """The members that may carry a value. A number goes as text only if nothing is numeric."""
    numeric, text, boolean, void = (
        [member for member in shape.members if member.family in families]
        for families in (("int", "uint", "float"), ("text",), ("bool",), ("void",))
    )
    if sample.boolean is not None:
        return boolean or (void if sample.boolean else []) or text or numeric
    return text if sample.number is None else numeric or text


def _surviving(shape: Shape, sent: list[tuple[Sample, Member]]) -> Iterator[Sample]:
    """The samples that read back from a serialized message as they went in."""
    message = shape.root.new_message()
    items = wire_shape.open_list(message, shape.steps, len(sent))
    written = [_write(shape, items, index, *each) for index, each in enumerate(sent)]
    with shape.root.from_bytes(message.to_bytes(), traversal_limit_in_words=_NO_LIMIT) as back:
        for step in shape.steps:
            back = getattr(back, step.name)
            back = back[0] if step.type.startswith("list") and step is not shape.steps[-1] else back
        for item, is_written, (sample, member) in zip(back, written, sent, strict=True):
            if is_written and _reads_back(shape, item, sample, member):
                yield sample


def _write(shape: Shape, items: Any, index: int, sample: Sample, member: Member) -> bool:
    try:
        if shape.name is None:
            items[index] = sample.resource if sample.boolean else f"{sample.resource}={sample.text}"
            return True
        item = items[index]
        setattr(item, shape.name, sample.resource)
        for step in member.path[:-1]:
            item = item.init(step)
        number = Decimal(bool(sample.boolean)) if sample.number is None else sample.number
        natives = {"float": float(number), "text": sample.text, "bool": sample.boolean}
        is_whole = member.family in ("int", "uint")
        setattr(item, member.path[-1], int(number) if is_whole else natives.get(member.family))
    except (capnp.KjException, OverflowError, ValueError):
        return False
    return True


def _reads_back(shape: Shape, item: Any, sample: Sample, member: Member) -> bool:
    value: Received
    if shape.name is None:
        name, text = split_token(item, lambda _: False)
        value = True if text is None else text
    else:
        name = getattr(item, shape.name)
        for step in member.path:
            item = getattr(item, step)
        value = item
    # The controller is C, which ends text at a NUL.
    return bool(name == sample.resource and "\0" not in f"{name}{value}" and matches(sample, value))
