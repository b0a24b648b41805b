"""Writing values into a message with pycapnp, and reading them back. Runs in the child process.

pycapnp refuses 300 for a UInt8, but it silently rounds 16777217 for a Float32. So a value fits a
field only if it comes back from the serialized message as it went in.
"""

from decimal import Decimal
from typing import Any

import capnp

from migrate.cluster.tokens import split_token
from migrate.proofs.compiled_schema import load_structs, new_list, read_list
from migrate.proofs.wire_shape import (
    NUMBER_FAMILIES,
    FieldNotFound,
    ValueList,
    ValueSlot,
    find_value_list,
)
from migrate.proofs.wire_values import Received, Sample, WireResult, matches
from migrate.repository.schema_files import SchemaFiles

_NO_TRAVERSAL_LIMIT = 2**62


def try_values(
    files: SchemaFiles, wire_field: str | None, samples_by_key: dict[str, list[Sample]]
) -> dict[str, WireResult]:
    """For each key of hosts.yaml, try its new values in the field that carries them."""
    structs = load_structs(files)
    results = {}
    for key, samples in samples_by_key.items():
        try:
            results[key] = _try_samples(find_value_list(structs, key, wire_field), samples)
        except FieldNotFound as missing:
            results[key] = WireResult(
                field="",
                misfits={},
                problem=missing.reason,
                has_room=missing.has_room,
                host_fields=missing.host_fields,
            )
        except capnp.KjException:
            # pycapnp cannot build every kind of field that a schema can declare.
            results[key] = WireResult("", {}, problem="pycapnp cannot write the field for values")
    return results


def _try_samples(values: ValueList, samples: list[Sample]) -> WireResult:
    if not _slots_of(values, NUMBER_FAMILIES):
        return WireResult(values.title, _misfits(values, samples), holds_only_text=True)
    # The builder turns 2T into a number that we do not know, so it neither fits nor fails to fit.
    with_units = sorted(sample.text for sample in samples if sample.has_unit)
    without_units = [sample for sample in samples if not sample.has_unit]
    problem = ""
    if with_units:
        problem = f"only the builder knows which number {with_units[0]} becomes in {values.title}"
    return WireResult(values.title, _misfits(values, without_units), problem=problem)


def _misfits(values: ValueList, samples: list[Sample]) -> dict[Sample, str]:
    """The samples that fit none of their slots, each with the types of those slots."""
    unplaced = {sample: _slots_for(values, sample) for sample in samples}
    for turn in range(len(values.slots)):
        attempts = {sample: slots[turn] for sample, slots in unplaced.items() if turn < len(slots)}
        for sample in _round_trip(values, attempts):
            del unplaced[sample]
    misfits = {}
    for sample, slots in unplaced.items():
        type_names = dict.fromkeys(slot.type_name for slot in slots or values.slots)
        misfits[sample] = " or ".join(type_names)
    return misfits


def _slots_of(values: ValueList, families: tuple[str, ...]) -> list[ValueSlot]:
    return [slot for slot in values.slots if slot.family in families]


def _slots_for(values: ValueList, sample: Sample) -> list[ValueSlot]:
    """The slots of the most fitting type that the items have.

    A number goes as text only if no slot is numeric, so 300 never escapes from a UInt8 to a Text.
    """
    preferred: list[tuple[str, ...]]
    if sample.boolean is True:
        preferred = [("bool",), ("void",), ("text",), NUMBER_FAMILIES]
    elif sample.boolean is False:
        preferred = [("bool",), ("text",), NUMBER_FAMILIES]
    elif sample.number is not None:
        preferred = [NUMBER_FAMILIES, ("text",)]
    else:
        preferred = [("text",)]
    for families in preferred:
        slots = _slots_of(values, families)
        if slots:
            return slots
    return []


def _round_trip(values: ValueList, attempts: dict[Sample, ValueSlot]) -> list[Sample]:
    """Write all the samples into one message, and return those that read back unchanged."""
    message = values.root.new_message()
    items = new_list(message, values.path, len(attempts))
    written = {}
    for index, (sample, slot) in enumerate(attempts.items()):
        try:
            _write(values, items, index, sample, slot)
        except (capnp.KjException, OverflowError, ValueError):
            continue  # the value is out of the type's range
        written[sample] = index

    unchanged = []
    data = message.to_bytes()
    with values.root.from_bytes(data, traversal_limit_in_words=_NO_TRAVERSAL_LIMIT) as received:
        items = read_list(received, values.path)
        for sample, index in written.items():
            name, value = _read(values, items[index], attempts[sample])
            # The controller is written in C, where a NUL ends a string.
            is_cut_short = "\0" in name + str(value)
            if name == sample.resource and matches(sample, value) and not is_cut_short:
                unchanged.append(sample)
    return unchanged


def _write(values: ValueList, items: Any, index: int, sample: Sample, slot: ValueSlot) -> None:
    if values.name_field is None:
        items[index] = sample.resource if sample.boolean else f"{sample.resource}={sample.text}"
        return
    struct = items[index]
    struct._set(values.name_field, sample.resource)
    for name in slot.path[:-1]:
        struct = struct.init(name)
    struct._set(slot.path[-1], _converted(sample, slot))


def _converted(sample: Sample, slot: ValueSlot) -> Received:
    """The sample as the Python type that pycapnp takes for this slot."""
    if slot.family == "void":
        return None
    if slot.family == "text":
        return sample.text
    if slot.family == "bool":
        return sample.boolean
    number = sample.number
    if number is None:
        number = Decimal(1 if sample.boolean else 0)
    return float(number) if slot.family == "float" else int(number)


def _read(values: ValueList, item: Any, slot: ValueSlot) -> tuple[str, Received]:
    """The resource's name and the value in one item of the list."""
    if values.name_field is None:
        name, text = split_token(item, lambda _: False)
        return name, True if text is None else text
    value = item
    for field_name in slot.path:
        value = value._get(field_name)
    return item._get(values.name_field), value
