"""From a draft of a document to the fewest edits that make it so.

The patcher walks down the drafts that stand in their origin's place, and at each one removes,
replaces and inserts what the draft asks for. The emitter writes the new text. An alias that would
change its meaning through these edits is replaced by a copy of what it named.
"""

import re
from collections.abc import Set

from migrate.text.edits import Edit
from migrate.text.source import skip
from migrate.yamltext.anchors import Anchors
from migrate.yamltext.comments import LINE_TAIL, comment_texts, end_with_deeper_comments
from migrate.yamltext.drafts import Content, Draft, DraftItem, ExtendedString
from migrate.yamltext.emitter import BlockValue, Emitter
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.nodes import Alias, Document, Mapping, Node
from migrate.yamltext.removal import Remarks, place_remarks, remove_pair

_AT_MOST_ONE_BREAK = re.compile(r"[ \t]*(?:\r?\n *)?")
_BLANK_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")
# The header of block text that keeps its final line break: `|` or `>+`, but not `|-`.
_BREAK_KEEPING_HEADER = re.compile(r"[|>]\d?\+?(?![\d+-])")


def edits_for(
    document: Document, root: Draft, formatting: Formatting, tracking_aliases: Set[Alias]
) -> list[Edit]:
    """The edits that turn the document into `root`.

    The `tracking_aliases` are left alone, so they name their target as it is after the edits.
    """
    patcher = _Patcher(document, formatting, Anchors(document, root, tracking_aliases))
    patcher.revise(root, None, 0)
    patcher.move_to(len(document.text) + 1)
    edits = patcher.edits + place_remarks(document, patcher.remarks, patcher.edits)
    if "\r" in document.text:
        return [_with_local_line_breaks(document, edit) for edit in edits]
    return edits


def _with_local_line_breaks(document: Document, edit: Edit) -> Edit:
    if "\n" not in edit.text:
        return edit
    return Edit(edit.start, edit.end, edit.text.replace("\n", document.newline_at(edit.start)))


def _lacks_brackets(node: Node) -> bool:
    """Whether it is like the mapping in `[name: a]`, which cannot take a second pair in place."""
    return node.flow and bool(node.children) and node.children[-1].end == node.end


def _item_start(collection: Node, index: int) -> int:
    """Where the list item begins, or the pair whose value is child `index`."""
    if type(collection) is Mapping:
        return collection.children[index - 1].start
    return collection.children[index].start


class _Patcher:
    """Makes the edits in document order, because an anchor must precede its aliases."""

    def __init__(self, document: Document, formatting: Formatting, anchors: Anchors) -> None:
        self._document = document
        self._text = document.text
        self._anchors = anchors
        self._emitter = Emitter(document, formatting, anchors)
        self.edits: list[Edit] = []
        self.remarks: list[Remarks] = []  # placed last, on lines that survive the edits

    def move_to(self, offset: int) -> None:
        """Mend the stale aliases that stand before `offset`, and write there next."""
        while self._anchors.stale and (alias := self._anchors.next_stale(offset)):
            if not self._anchors.can_stand(alias, alias.start):
                self._emitter.offset = alias.start
                self._anchors.mending = True
                self._replace(alias.parent, alias.index, alias)
                self._anchors.mending = False
        self._emitter.offset = offset

    def revise(self, draft: Draft, parent: Node | None, position: int) -> None:
        """Edit the draft's origin, which is the child of `parent` at `position`."""
        node = draft.origin
        if node.anchor and self._anchors.loses_anchor(node):
            self._drop_anchor(node)
        if draft.removed is not None:
            self._remove(draft, draft.removed, parent, position)
        elif draft.cuts and parent:
            self.edits += draft.cuts
            self.remarks.append(Remarks(_item_start(parent, position), draft.remarks))
        elif draft.remarks:
            self.remarks.append(Remarks(node.start, draft.remarks))
        if draft.replaced or draft.inserted:
            self._revise_children(draft)
        if draft.added:
            last = len(node.children) - 1
            if draft.is_mapping and last > 1 and self._ends_file_in_block_text(node):
                last -= 2  # go before that pair, which can then stay as it is
            self._insert_after(node, last, draft.added)

    def _revise_children(self, draft: Draft) -> None:
        node = draft.origin
        for index in sorted({*draft.replaced, *draft.inserted}):
            child = node.children[index]
            content = draft.replaced.get(index)
            if type(content) is Draft and content.origin is child and not _lacks_brackets(child):
                self.revise(content, node, index)
            elif content is not None:
                self.move_to(child.start)
                self._replace(node, index, content)
            if index in draft.inserted:
                self._insert_after(node, index, draft.inserted[index])

    def _put(self, offset: int, text: str) -> None:
        self.edits.append(Edit(offset, offset, text))

    # Removing

    def _remove(self, draft: Draft, index: int, parent: Node | None, position: int) -> None:
        node = draft.origin
        removal = remove_pair(self._document, node, index, draft.remarks)
        self.edits += removal.edits
        if removal.unplaced_remarks:
            self.remarks.append(Remarks(_item_start(node, index), removal.unplaced_remarks))
        was_only_pair = len(node.children) == 2
        if was_only_pair and not node.flow and parent:
            self._mark_empty(node, parent, position)

    def _mark_empty(self, node: Node, parent: Node, position: int) -> None:
        """Write `{}`, since a block mapping with no pairs would read as null."""
        properties = self._document.properties(node)
        if properties:
            self._put(properties[-1].end(), " {}")
        else:
            self._put(self._past_colon_or_dash(parent, position), " {}")

    def _drop_anchor(self, node: Node) -> None:
        properties = self._document.properties(node)
        start, end = next(found.span() for found in properties if found[0].startswith("&"))
        before = self._document.margin(start)
        following = skip(_AT_MOST_ONE_BREAK, self._text, end)
        if not before.strip(" -") and self._text[following] not in "#\r\n":
            # The anchor leads its line, so what follows can move into its place.
            is_in_same_column = self._document.column(following) == len(before)
            is_on_same_line = following == self._document.past_spaces(end)
            if is_in_same_column or is_on_same_line:
                self.edits.append(Edit(start, following, ""))
                return
        spaces_before = len(before) - len(before.rstrip(" "))
        self.edits.append(Edit(start - spaces_before, end, ""))

    # Inserting

    def _insert_after(self, node: Node, index: int, items: list[DraftItem]) -> None:
        if node.flow:
            self._insert_in_flow(node, index, items)
            return
        child = node.children[index]
        indent = self._document.indent(node)
        if self._ends_file_in_block_text(child):
            self._strip_final_break(self._document.leaf_before(child.end))
        end = end_with_deeper_comments(self._document, child.end, indent)
        self.move_to(end)
        if isinstance(items[0].value, Draft) and self._has_blank_lines_between(node, index, end):
            text = "".join("\n" + self._emitter.block([item], indent) for item in items)
        else:
            text = self._emitter.block(items, indent)
        self.edits.append(Edit(end, end, text))

    def _ends_file_in_block_text(self, node: Node) -> bool:
        """Whether a line after the node would add a line break to the block text at its end."""
        return node.end >= len(self._text) and self._document.leaf_before(node.end).is_block_text()

    def _strip_final_break(self, block_text: Node) -> None:
        """Turn `|` into `|-`, so that the text does not gain the next line's break."""
        header = _BREAK_KEEPING_HEADER.match(self._text, self._document.content_start(block_text))
        if header:
            edit = Edit(header.start(), header.end(), header[0].rstrip("+") + "-")
            if edit not in self.edits[-4:]:  # an inner collection may have just done it
                self.edits.append(edit)

    def _has_blank_lines_between(self, node: Node, index: int, end: int) -> bool:
        """Whether the child that ends at `end` is one of several records parted by blank lines."""
        child = node.children[index]
        step = 2 if type(node) is Mapping else 1
        first_value = node.children[step - 1]
        if type(child) is not Mapping or type(first_value) is not Mapping:
            return False
        if self._document.leaf_before(child.end).is_block_text():
            return False  # a blank line could become part of the text
        if index + 1 == len(node.children):
            # Nothing follows the last record, so look between it and the one before.
            if index < step:
                return False
            end = node.children[index - step].end
        return _BLANK_LINE.match(self._text, self._document.next_line(end)) is not None

    def _insert_in_flow(self, node: Node, index: int, items: list[DraftItem]) -> None:
        if not node.children:
            inside = self._document.content_start(node) + 1
            self.move_to(inside)
            self._put(inside, self._on_one_line(items))
            return
        start = _item_start(node, index)
        end = node.children[index].end
        self.move_to(end)
        if self._document.starts_line(start):
            self._insert_flow_lines(end, self._document.margin(start), items)
        else:
            self._put(end, self._comma_at(end) + " " + self._on_one_line(items))

    def _on_one_line(self, items: list[DraftItem]) -> str:
        return ", ".join([self._emitter.flow_item(item, None) for item in items])

    def _comma_at(self, offset: int) -> str:
        """A comma, with a space first after an empty value: parsers disagree about `{a:, b: 1}`."""
        return " ," if self._text[offset - 1] == ":" else ","

    def _insert_flow_lines(self, end: int, margin: str, items: list[DraftItem]) -> None:
        """Give each item a line of its own, after the item of a flow collection ending at `end`."""
        written = [self._emitter.flow_item(item, margin) for item in items]
        rest_of_line = LINE_TAIL.match(self._text, end)
        has_comma = self._text.startswith(",", self._document.next_token(end))
        if not rest_of_line or (has_comma and not rest_of_line[0].lstrip().startswith(",")):
            # A bracket or an item follows on this line, or the comma leads the next one.
            lines = [f"\n{margin}{text}" for text in written]
            self._put(end, self._comma_at(end) + ",".join(lines))
            return

        if not has_comma:
            self._put(end, self._comma_at(end))
        lines = []
        for number, (item, text) in enumerate(zip(items, written, strict=True), start=1):
            if has_comma or number < len(items):
                text += ","
            if self._document.is_json:
                lines.append(text)
            else:
                lines += [*item.above, text + item.beside]
        line_end = end_with_deeper_comments(self._document, end, len(margin))
        self._put(line_end, "".join(f"\n{margin}{line}" for line in lines))

    # Replacing

    def _replace(self, parent: Node, index: int, content: Content) -> None:
        old = parent.children[index]
        is_key = type(parent) is Mapping and index % 2 == 0
        if type(content) is ExtendedString and content.origin is old:
            self._put(content.offset, content.addition)
        elif is_key:
            self.edits.append(Edit(old.start, old.end, self._emitter.key(content, parent.flow)))
        elif parent.flow:
            self._replace_in_flow(parent, index, content)
        else:
            self._replace_in_block(parent, index, content)
        if self._emitter.remarks:
            self.remarks.append(Remarks(old.start, self._emitter.remarks))
            self._emitter.remarks = []

    def _replace_in_flow(self, parent: Node, index: int, content: Content) -> None:
        old = parent.children[index]
        start = _item_start(parent, index)
        margin = self._document.margin(start) if self._document.starts_line(start) else None
        text = self._emitter.in_flow(content, margin)
        if old.start == old.end:  # `{key:}` or `{key}`
            has_colon = self._text[old.start - 1] == ":"
            text = f" {text}" if has_colon else f": {text}"
        self.edits.append(Edit(old.start, old.end, text))
        self._emitter.remarks += comment_texts(self._document, old.start, old.end)

    def _replace_in_block(self, parent: Node, index: int, content: Content) -> None:
        old = parent.children[index]
        indent = self._document.indent(parent)
        in_mapping = type(parent) is Mapping
        written = self._emitter.in_block(content, indent, after_dash=not in_mapping)
        margin = "\n" + " " * indent
        if in_mapping and old.end == parent.children[index - 1].end:  # `? key` has no colon yet
            line = f"{margin}: {written.inline}".rstrip()
            self._put(self._document.line_end(old.end), line + written.below)
            return

        start = self._past_colon_or_dash(parent, index)
        gap = _gap_before(written, self._text[start : old.start], indent, in_mapping)
        self.edits.append(Edit(start, old.end, gap + written.inline))
        old_comments = comment_texts(self._document, start, old.end)
        below = "".join(margin + comment for comment in old_comments) + written.below
        if below:
            self._put(end_with_deeper_comments(self._document, old.end, indent), below)

    def _past_colon_or_dash(self, parent: Node, index: int) -> int:
        if type(parent) is Mapping:
            return self._document.next_token(parent.children[index - 1].end) + 1
        return self._document.item_start(parent, index) + 1


def _gap_before(written: BlockValue, old_gap: str, indent: int, in_mapping: bool) -> str:
    """The spaces between a colon or dash and its new value. Alignment is kept where it can be."""
    if not written.inline:
        return ""
    if not old_gap or old_gap.strip(" "):
        return " "
    if written.below and not in_mapping:
        # The item's first key must be in line with its further keys.
        column = len(written.below) - len(written.below.lstrip()) - len("\n")
        return " " * (column - indent - len("-"))
    return old_gap
