"""The error for an edit that fails its proof."""

from migrate.findings import Stop
from migrate.text.source import Source


def proof_failure(source: Source, offset: int, problem: str) -> Stop:
    """`problem` says what the edit would have done, as in "node01 would lose a value"."""
    message = f"the migrator checked its own edit and found it wrong: {problem}"
    remedy = (
        "This is a bug in the migrator, so please report it. To go on, leave the resource out "
        "with --skip, and move its values by hand."
    )
    return source.stop("proof-failed", offset, message, remedy)
