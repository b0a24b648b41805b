"""Whether the dead fields of `Resource` have come alive, from the schema's text alone."""

from typing import NamedTuple

from migrate.findings import Place
from migrate.repository.schema import Schema

_DEAD_FIELDS = ("distributions", "hostBased")


class LiveField(NamedTuple):
    name: str
    place: Place


def live_fields(schema: Schema | None) -> list[LiveField]:
    found = {
        f"Resource.{field.name}": field.source.place(field.offset)
        for field in reversed(schema.fields if schema else [])
        if field.struct == "Resource" and field.name in _DEAD_FIELDS
    }
    return [LiveField(*pair) for pair in sorted(found.items())]
