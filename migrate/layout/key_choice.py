"""What an option, or a trial of the builder, says about the key and the style."""

from typing import NamedTuple

from migrate.cluster.layout import Evidence


class KeyChoice(NamedTuple):
    key: str | None = None
    style: str | None = None
    separator: str | None = None
    wire_field: str | None = None
    fields: tuple[str, str] | None = None
    number_quote: str | None = None
    evidence: Evidence = Evidence.OPTION
