"""Keeping every alias's meaning when the node that it names is edited or removed.

Here only `a` is to gain a value, but `b` and `c` would get it too through their aliases:

    a: &common {slots: 8}            a: {slots: 8, gpus: 4}
    b: *common                 ->    b: &common {slots: 8}
    c: *common                       c: *common

Such aliases are stale. The first one is replaced by a copy of the old node, which takes over the
anchor, so the others need no edit.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Set

from migrate.yamltext.drafts import Draft
from migrate.yamltext.nodes import Alias, Document, Node, start_of


class Anchors:
    """Which aliases are stale, and where each anchor is, while one document is edited in order.

    The `tracking_aliases` are not stale, because they are meant to get their target's changes.
    """

    def __init__(self, document: Document, root: Draft, tracking_aliases: Set[Alias]) -> None:
        self._document = document
        self._tracking_aliases = tracking_aliases
        self._tracked_targets = {alias.target for alias in tracking_aliases}
        self._targets = {alias.target for alias in document.aliases}
        # The patcher sets this while it writes the copy that replaces a stale alias. That copy must
        # have the old meaning throughout, so inside it even the tracking aliases count as stale.
        self.mending = False
        # For each node whose anchor a copy has taken over, the offset of that copy.
        self._moved: dict[Node, int] = {}

        self._edited: set[Node] = set()
        self._removed: list[Node] = []  # or replaced as a whole; in the order of the text
        if document.aliases:
            self._note_changes(root)
            self._removed.sort(key=start_of)

        self.stale: deque[Alias] = deque()  # those that the patcher has yet to reach
        for alias in document.aliases:
            if self._is_stale(alias) and not self._is_removed(alias):
                self.stale.append(alias)
        self._stale_count = Counter(alias.target for alias in self.stale)

    def _note_changes(self, draft: Draft) -> None:
        self._edited.add(draft.origin)
        children = draft.origin.children
        if draft.removed is not None:
            self._removed += children[draft.removed - 1 : draft.removed + 1]  # a key and its value
        for index in draft.dropped:
            self._removed.append(children[index])
        for index, content in draft.replaced.items():
            if type(content) is Draft and content.origin is children[index]:
                self._note_changes(content)
            else:
                self._removed.append(children[index])

    def _is_removed(self, node: Node) -> bool:
        """Whether the node is removed, alone or as a part of a larger one."""
        index = bisect_right(self._removed, node.start, key=start_of)
        return index > 0 and node.start < self._removed[index - 1].end

    def _is_stale(self, alias: Alias) -> bool:
        if alias in self._tracking_aliases and not self.mending:
            return False
        return alias.target in self._edited or self._is_removed(alias.target)

    def loses_anchor(self, node: Node) -> bool:
        """Whether this edited node gives up its anchor. It keeps one that a tracking alias uses."""
        return node in self._targets and node not in self._tracked_targets

    def next_stale(self, before: int) -> Alias | None:
        """Take the next stale alias off the queue, if it starts before this offset."""
        if not self.stale or self.stale[0].start >= before:
            return None
        alias = self.stale.popleft()
        self._stale_count[alias.target] -= 1
        return alias

    def can_stand(self, alias: Alias, offset: int) -> bool:
        """Whether `*name`, written at `offset`, has the meaning that `alias` had."""
        if self._is_stale(alias):
            moved_to = self._moved.get(alias.target)
            if moved_to is None or moved_to > offset:
                return False
        # A name may be defined several times, and an alias means the last definition above it.
        definitions = self._document.anchors[str(alias.name)]
        index = bisect_left(definitions, offset, key=start_of)
        return index > 0 and definitions[index - 1] is alias.target

    def take_over(self, alias: Alias, offset: int) -> bool:
        """Move the anchor to the copy at `offset` if later aliases need it, and say if it moved."""
        target = alias.target
        if not self._stale_count[target] or target in self._tracked_targets or offset < target.end:
            return False
        self._moved[target] = offset
        return True
