"""Keeping every alias's meaning when the node that it names changes or goes."""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Set

from migrate.yamltext.drafts import Draft
from migrate.yamltext.nodes import Alias, Document, Node, start_of


class Anchors:
    """The aliases that need mending: those whose target is edited or removed are stale.

    The first stale alias becomes a copy of the old node and takes over the anchor, so the others
    need no edit. Aliases in `tracking_aliases` are meant to follow their target through the change.
    """

    def __init__(self, document: Document, root: Draft, tracking_aliases: Set[Alias]) -> None:
        self._document = document
        self._tracking_aliases = tracking_aliases
        # A copy that mends an alias needs the old meaning of the tracking ones too.
        self.mending = False
        self._edited: set[Node] = set()
        self._gone: list[Node] = []
        if document.aliases:
            self._survey(root)
            self._gone.sort(key=start_of)
        self._tracked = {alias.target for alias in tracking_aliases}
        self._named = {alias.target for alias in document.aliases}
        self._moved: dict[Node, int] = {}
        self.stale = deque(
            alias
            for alias in document.aliases
            if self._is_stale(alias) and not self._is_gone(alias)
        )
        self._waiting = Counter(alias.target for alias in self.stale)

    def _survey(self, draft: Draft) -> None:
        self._edited.add(draft.origin)
        children = draft.origin.children
        if draft.removed is not None:
            self._gone += children[draft.removed - 1 : draft.removed + 1]
        for index, content in draft.replaced.items():
            if type(content) is Draft and content.origin is children[index]:
                self._survey(content)
            else:
                self._gone.append(children[index])

    def _is_gone(self, node: Node) -> bool:
        index = bisect_right(self._gone, node.start, key=start_of)
        return index > 0 and node.start < self._gone[index - 1].end

    def _is_stale(self, alias: Alias) -> bool:
        follows = alias in self._tracking_aliases and not self.mending
        return not follows and (alias.target in self._edited or self._is_gone(alias.target))

    def leaves(self, node: Node) -> bool:
        """Whether this edited node gives up its anchor."""
        return node in self._named and node not in self._tracked

    def next_stale(self, before: int) -> Alias | None:
        if not self.stale or self.stale[0].start >= before:
            return None
        alias = self.stale.popleft()
        self._waiting[alias.target] -= 1
        return alias

    def can_stand(self, alias: Alias, offset: int) -> bool:
        """Whether `*name`, written at `offset`, has the meaning that `alias` had."""
        if self._is_stale(alias) and self._moved.get(alias.target, offset + 1) > offset:
            return False
        definitions = self._document.anchors[str(alias.name)]
        index = bisect_left(definitions, offset, key=start_of)
        return index > 0 and definitions[index - 1] is alias.target

    def take_over(self, alias: Alias, offset: int) -> bool:
        """Whether the copy that replaces `alias` should carry the anchor from here on."""
        target = alias.target
        if not self._waiting[target] or target in self._tracked or offset < target.end:
            return False
        self._moved[target] = offset
        return True
