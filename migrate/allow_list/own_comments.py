"""Which comments are about `resourcemap` alone, and so leave the allow-list with it.

# keep-sorted start                      stays: it is an instruction to a tool
# resourcemap has no wire field          goes
"resourcemap",  # unlike tags, unused    stays: it also names another key
"tags",
"""

import re
from collections.abc import Sequence, Set
from itertools import groupby

from migrate.allow_list.script import WORD
from migrate.vocabulary import MAP_WORD, plain

_INSTRUCTION = rf"""(?x) \#\s* (?!{MAP_WORD}) (?:
        [\w.-]+ :\s* (?:on|off|skip|split|ignore|disable|enable|noqa)\b  # fmt: off, type: ignore
      | \w+ [-/] [\w/-]+ [ ] (?:start|begin|end)\b                       # keep-sorted start
      | (?: (?i:noqa) | nosec | noinspection | pragma | (?:end)?region | BEGIN | END | LINT )\b
    )"""


def own_comments_above(block: Sequence[str], other_keys: Set[str]) -> set[int]:
    """The positions of the lines that go, in the block of comments right above the key.

    The lines between two instructions are read as one text, which must mention the key.
    """
    own = set()
    for _, run in groupby(range(len(block)), key=lambda at: _is_instruction(block[at])):
        positions = list(run)
        comments = [block[at] for at in positions]
        if any(map(WORD.search, comments)) and may_go(comments, other_keys):
            own.update(positions)
    return own


def may_go(comments: Sequence[str], other_keys: Set[str]) -> bool:
    """Whether these lines are neither about another key nor meant for a tool."""
    if any(map(_is_instruction, comments)):
        return False
    words = re.findall(r"[\w-]+", " ".join(comments))
    return other_keys.isdisjoint(map(plain, words))


def _is_instruction(comment: str) -> bool:
    return re.search(_INSTRUCTION, comment) is not None
