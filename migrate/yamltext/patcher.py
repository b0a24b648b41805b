"""From a draft of a document to the fewest edits that make it so."""

import re
from collections.abc import Sequence, Set

from migrate.text.edits import Edit
from migrate.text.source import skip
from migrate.yamltext.anchors import Anchors
from migrate.yamltext.comments import LINE_TAIL, comment_texts, end_with_deeper_comments
from migrate.yamltext.drafts import Content, Draft, ExtendedString, Item
from migrate.yamltext.emitter import Emitter
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.nodes import Alias, Document, Mapping, Node
from migrate.yamltext.removal import place_remarks, remove_pair

_ONE_BREAK = re.compile(r"[ \t]*(?:\r?\n *)?")
_BLANK_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")
_CLIPPING_HEADER = re.compile(r"[|>]\d?\+?(?![\d+-])")


def edits_for(
    document: Document, root: Draft, formatting: Formatting, tracking_aliases: Set[Alias]
) -> list[Edit]:
    """The edits that turn the document into `root`. `tracking_aliases` follow their target."""
    patcher = _Patcher(document, formatting, Anchors(document, root, tracking_aliases))
    patcher.revise(root, None, 0)
    patcher.move_to(len(document.text) + 1)
    edits = patcher.edits + place_remarks(document, patcher.remarks, patcher.edits)
    if "\r" not in document.text:
        return edits
    newline_at = document.newline_at
    return [
        Edit(start, end, text.replace("\n", newline_at(start)) if "\n" in text else text)
        for start, end, text in edits
    ]


def _has_room(node: Node) -> bool:
    """Whether it can be edited in place. The mapping in `[name: a]` has room for one pair."""
    return not (node.flow and node.children and node.children[-1].end == node.end)


class _Patcher:
    """Makes the edits in document order, because an anchor must precede its aliases."""

    def __init__(self, document: Document, formatting: Formatting, anchors: Anchors) -> None:
        self.document = document
        self.text = document.text
        self.anchors = anchors
        self.emitter = Emitter(document, formatting, anchors)
        self.edits: list[Edit] = []
        self.remarks: list[tuple[int, Sequence[str]]] = []

    def move_to(self, offset: int) -> None:
        """Mend the stale aliases that stand before `offset`, and write there next."""
        while self.anchors.stale and (alias := self.anchors.next_stale(offset)):
            if not self.anchors.can_stand(alias, alias.start):
                self.emitter.offset, self.anchors.mending = alias.start, True
                self._replace(alias.parent, alias.index, alias)
                self.anchors.mending = False
        self.emitter.offset = offset

    def revise(self, draft: Draft, parent: Node | None, position: int) -> None:
        node = draft.origin
        if node.anchor and self.anchors.leaves(node):
            self._drop_anchor(node)
        if draft.removed is not None:
            edits, remarks = remove_pair(self.document, node, draft.removed, draft.remarks)
            self.edits += edits
            self.remarks += [(node.children[draft.removed - 1].start, remarks)] if remarks else []
            if len(node.children) == 2 and not node.flow and parent:
                self._mark_empty(node, parent, position)
        elif draft.remarks:
            self.remarks.append((node.start, draft.remarks))
        for index in sorted({*draft.replaced, *draft.inserted}):
            child, content = node.children[index], draft.replaced.get(index)
            if type(content) is Draft and content.origin is child and _has_room(child):
                self.revise(content, node, index)
            elif content is not None:
                self.move_to(child.start)
                self._replace(node, index, content)
            if index in draft.inserted:
                self._insert(node, index, draft.inserted[index])
        if draft.added:
            last = len(node.children) - 1
            if draft.is_mapping and last > 1 and self._ends_in_open_text(node):
                last -= 2
            self._insert(node, last, draft.added)

    def _ends_in_open_text(self, node: Node) -> bool:
        """Whether it ends the file in block text, which would gain a newline from a next line."""
        return node.end >= len(self.text) and self.document.leaf_before(node.end).is_block_text()

    def _insert(self, node: Node, index: int, items: list[Item]) -> None:
        if node.flow:
            self._insert_in_flow(node, index, items)
            return
        child, indent = node.children[index], self.document.indent(node)
        if self._ends_in_open_text(child):
            self._strip_final_break(self.document.leaf_before(child.end))
        end = end_with_deeper_comments(self.document, child.end, indent)
        self.move_to(end)
        if isinstance(items[0].value, Draft) and self._is_set_apart(node, index, end):
            text = "".join("\n" + self.emitter.block([item], indent) for item in items)
        else:
            text = self.emitter.block(items, indent)
        self.edits.append(Edit(end, end, text))

    def _is_set_apart(self, node: Node, index: int, end: int) -> bool:
        """Whether this child is one of several alike that have blank lines between them."""
        child = node.children[index]
        step = 2 if type(node) is Mapping else 1
        if type(child) is not Mapping or type(node.children[step - 1]) is not Mapping:
            return False
        leaf = self.document.leaf_before(child.end)
        if leaf.is_block_text():
            return False  # a blank line could become part of the text
        if index + 1 == len(node.children):
            if index < step:
                return False
            end = node.children[index - step].end
        return _BLANK_LINE.match(self.text, self.document.next_line(end)) is not None

    def _strip_final_break(self, scalar: Node) -> None:
        if header := _CLIPPING_HEADER.match(self.text, self.document.content_start(scalar)):
            edit = Edit(header.start(), header.end(), header[0].rstrip("+") + "-")
            if edit not in self.edits[-4:]:
                self.edits.append(edit)

    def _insert_in_flow(self, node: Node, index: int, items: list[Item]) -> None:
        end = node.children[index].end if node.children else self.document.content_start(node) + 1
        self.move_to(end)
        start = node.children[index - (type(node) is Mapping)].start if node.children else end
        if not (node.children and self.document.starts_line(start)):
            lead = "" if not node.children else " , " if self.text[end - 1] == ":" else ", "
            text = lead + ", ".join([self.emitter.flow_item(item, None) for item in items])
            self.edits.append(Edit(end, end, text))
            return
        margin = self.document.margin(start)
        written = [self.emitter.flow_item(item, margin) for item in items]
        comma = " ," if self.text[end - 1] == ":" else ","
        tail = LINE_TAIL.match(self.text, end)
        has_comma = self.text.startswith(",", self.document.next_token(end))
        if not tail or (has_comma and not tail[0].lstrip().startswith(",")):
            self.edits.append(Edit(end, end, comma + ",".join(f"\n{margin}{w}" for w in written)))
            return
        if not has_comma:
            self.edits.append(Edit(end, end, comma))
        text = ""
        for number, (item, line) in enumerate(zip(items, written, strict=True), 1):
            line += "," if has_comma or number < len(items) else ""
            lines = [line]
            if not self.document.is_json:
                lines = [*item.above, line + item.beside]
            text += "".join(f"\n{margin}{each}" for each in lines)
        end = end_with_deeper_comments(self.document, end, len(margin))
        self.edits.append(Edit(end, end, text))

    def _replace(self, parent: Node, index: int, content: Content) -> None:
        old, in_mapping = parent.children[index], type(parent) is Mapping
        if type(content) is ExtendedString and content.origin is old:
            self.edits.append(Edit(content.offset, content.offset, content.addition))
        elif in_mapping and index % 2 == 0:
            self.edits.append(Edit(old.start, old.end, self.emitter.key(content, parent.flow)))
        elif parent.flow:
            first = parent.children[index - in_mapping].start
            margin = self.document.margin(first) if self.document.starts_line(first) else None
            text = self.emitter.in_flow(content, margin)
            if old.start == old.end:
                text = (" " if self.text[old.start - 1] == ":" else ": ") + text
            self.edits.append(Edit(old.start, old.end, text))
            self.emitter.remarks += comment_texts(self.document, old.start, old.end)
        else:
            self._replace_in_block(parent, index, content)
        if self.emitter.remarks:
            self.remarks.append((old.start, self.emitter.remarks))
            self.emitter.remarks = []

    def _replace_in_block(self, parent: Node, index: int, content: Content) -> None:
        old, indent = parent.children[index], self.document.indent(parent)
        inline, below = self.emitter.in_block(content, indent, type(parent) is not Mapping)
        if type(parent) is Mapping and old.end == parent.children[index - 1].end:  # `? key` alone
            end = self.document.line_end(old.end)
            self.edits.append(Edit(end, end, f"\n{' ' * indent}: {inline}".rstrip() + below))
            return
        start = self._past_indicator(parent, index)
        gap = self.text[start : old.start]
        if not gap or gap.strip(" ") or not inline:
            gap = " " if inline else ""
        elif below and type(parent) is not Mapping:
            gap = " " * (len(below) - len(below.lstrip()) - indent - 2)  # in line with the rest
        comments = comment_texts(self.document, start, old.end)
        kept = "".join(f"\n{' ' * indent}{text}" for text in comments)
        self.edits.append(Edit(start, old.end, gap + inline))
        if kept or below:
            end = end_with_deeper_comments(self.document, old.end, indent)
            self.edits.append(Edit(end, end, kept + below))

    def _past_indicator(self, parent: Node, index: int) -> int:
        """Just past the colon or dash that leads to this child."""
        if type(parent) is Mapping:
            return self.document.next_token(parent.children[index - 1].end) + 1
        return self.document.item_start(parent, index) + 1

    def _mark_empty(self, node: Node, parent: Node, position: int) -> None:
        properties = self.document.properties(node)
        end = properties[-1].end() if properties else self._past_indicator(parent, position)
        self.edits.append(Edit(end, end, " {}"))

    def _drop_anchor(self, node: Node) -> None:
        anchor = next(found for found in self.document.properties(node) if found[0][0] == "&")
        start, end = anchor.span()
        before = self.document.margin(start)
        following = skip(_ONE_BREAK, self.text, end)
        if not before.strip(" -") and self.text[following] not in "#\r\n":
            lines_up = self.document.column(following) == len(before)
            if lines_up or following == self.document.past_spaces(end):
                self.edits.append(Edit(start, following, ""))
                return
        self.edits.append(Edit(start - len(before) + len(before.rstrip(" ")), end, ""))
