"""Where a part of a layout came from."""

from enum import StrEnum
from typing import NamedTuple

from migrate.yamltext.paths import Path


class Evidence(StrEnum):
    """Where a part of the layout came from, in the summary's words."""

    OPTION = "an option"
    NAME = "its name"
    MAPS = "the maps"
    RECORDS = "its records"
    VALUES = "hosts' values"
    SCHEMA = "the schema"
    COMMENT = "a comment"
    BUILDER = "the builder"
    NONE = "nothing"


class Located(NamedTuple):
    """The collections that hold the hosts, or the resources."""

    paths: list[Path]
    evidence: Evidence
