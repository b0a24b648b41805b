"""Whether the dead fields of `Resource` have come alive, from the schema's text alone."""

from typing import NamedTuple

from migrate.findings import Place
from migrate.repository.schema import TOKEN, Schema

_DEAD_FIELDS = ("distributions", "hostBased")
_SCOPES = ("struct", "enum", "interface")


class LiveField(NamedTuple):
    name: str
    place: Place


def live_fields(schema: Schema | None) -> list[LiveField]:
    found: dict[str, LiveField] = {}
    for source in schema.sources if schema else ():
        tokens = [token for token in TOKEN.finditer(source.text) if token[0][0] != "#"]
        words = [token[0] for token in tokens]
        scopes, opening = [""], None
        for index, word in enumerate(words[:-1]):
            if word in _SCOPES and words[index + 1].isidentifier():
                opening = words[index + 1] if word == "struct" else ""
            elif word == "{":
                # A union or a group is part of the struct around it.
                scopes.append(scopes[-1] if opening is None else opening)
                opening = None
            elif word == "}" and len(scopes) > 1:
                scopes.pop()
            elif word in _DEAD_FIELDS and scopes[-1] == "Resource" and words[index + 1] in "@:":
                name = f"Resource.{word}"
                found.setdefault(name, LiveField(name, source.place(tokens[index].start())))
    return list(found.values())
