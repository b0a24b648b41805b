"""Following a number into a message's table of strings.

A builder may send each text once, and refer to it by its position:

    strings = ["", "el8"]              os = (text = 1)
    strings = ["", "12.10", "el8"]     os = (text = 2)

The number has changed, but the host's os is still "el8".
"""

from migrate.builder.message_tree import Messages
from migrate.builder.struct_table import BEFORE, table_of
from migrate.proofs.wire_values import Received


class StringTables:
    """The lists at the top of a message, before the edit and after it."""

    def __init__(self, before: Messages, after: Messages) -> None:
        self._before = _lists_at_top(before)
        self._after = _lists_at_top(after)

    def lead_to(self, text: str, old: Received, new: Received) -> bool:
        """Whether one table has this text at the old position before, and at the new one after."""
        if type(old) is not int or type(new) is not int:
            return False
        for field, earlier in self._before.items():
            later = self._after.get(field, [])
            if earlier[old : old + 1] == later[new : new + 1] == [text]:
                return True
        return False


def _lists_at_top(messages: Messages) -> dict[str, list[object]]:
    top = table_of([messages[:1]], [BEFORE])
    return {field: top.values(field)[0] for field in top.fields_of_type(list)}
