"""Writing a tree as YAML with random indentation, comments and blank lines.

The printer also notes which lines a migration has no reason to change, so that a test can check
that they are kept.
"""

import json
import re
from dataclasses import dataclass


@dataclass
class Node:
    """A mapping or a list. A scalar is a plain `str`, spelled as it is to be written."""

    items: list  # (key, value) pairs in a mapping
    mapping: bool
    form: str = "block"  # or in brackets: "flow" on one line, "spread" or "wrapped" on several
    anchor: str = ""
    edited: bool = False  # a record that the migration may touch

    @property
    def brackets(self):
        return "{}" if self.mapping else "[]"

    def is_edited(self, item):
        value = item[1] if self.mapping else item
        return isinstance(value, Node) and value.edited


@dataclass
class Text:
    """Block text."""

    header: str
    lines: list


class Printer:
    """`label` is "h" for hosts or "r" for resources, and starts each comment's unique text."""

    def __init__(self, pick, label):
        self.pick = pick
        self.label = label
        self.step = pick.choice([2, 2, 4, 3])
        self.list_step = pick.choice([0, self.step])
        self.dash = pick.choice(["- ", "- ", "-   "])
        self.noise = pick.choice([0, 0.1, 0.3])
        self.lines = []
        self.fixed = []  # the lines that must be kept
        self.comment_count = 0
        self.edited = False  # whether the text being written is in an edited record
        self.after_text = False

    def document(self, root):
        if self.pick.random() < 0.2:
            self.emit("---")
        self.block(root, 0)
        ending = self.pick.choice(["\n", "\n", "\r\n"])
        text = ending.join(self.lines)
        if self.pick.random() < 0.7 or not self.lines[-1]:
            text += ending
        if self.pick.random() < 0.1:
            text = "\ufeff" + text
        return text

    def comment(self, gap="  "):
        if self.pick.random() >= self.noise:
            return ""
        self.comment_count += 1
        return f"{gap}# {self.label}{self.comment_count}"

    def emit(self, line, may_change=False):
        # An anchor that leaves a dash's line draws the next line up.
        below_anchor = self.lines and re.search(r"- +&\w+$", self.lines[-1])
        self.lines.append(line)
        self.after_text = False
        if not (may_change or below_anchor or "&" in line or "*" in line):
            self.fixed.append(line)

    def heading(self, indent):
        """Perhaps a blank line, and perhaps a comment line."""
        if not self.after_text and self.pick.random() < self.noise / 2:
            self.emit("", self.label == "r")
        if comment := self.comment(" " * indent):
            self.emit(comment, self.label == "r" and self.edited)

    def inline(self, node):
        if isinstance(node, Text):
            return json.dumps(" ".join(node.lines))
        if isinstance(node, str):
            return node or "null"
        anchor = f"&{node.anchor} " if node.anchor else ""
        opening, closing = node.brackets
        body = ", ".join(self.flow_item(node, item) for item in node.items)
        return anchor + opening + body + closing

    def flow_item(self, node, item):
        if not node.mapping:
            return self.inline(item)
        key, value = item
        return f"{key}: {self.inline(value)}"

    def block(self, node, indent, first_margin=None):
        """`first_margin` has the dash, if the first item shares its line with one."""
        for item in node.items:
            was_edited = self.edited
            self.edited = was_edited or node.is_edited(item)
            if first_margin is None:
                self.heading(indent)
            margin = first_margin or " " * indent
            first_margin = None
            if node.mapping:
                key, value = item
                self.value(f"{margin}{key}:", value, indent)
            else:
                self.value(margin + "-", item, indent, in_list=True)
            self.edited = was_edited

    def value(self, lead, node, indent, in_list=False):
        """`lead` is the line so far, which ends in a colon or a dash."""
        # In resources.yaml any line of a record may go. In hosts.yaml, one with a dash may change.
        is_loose = self.label == "r" or "-" in lead[:-1] or in_list
        may_change = self.edited and (is_loose or "[" in lead)  # `[` is of a range, which may split
        if isinstance(node, Text):
            self.text(lead, node, indent)
        elif isinstance(node, str):
            is_word = node.isalnum() and node != "null"
            line = f"{lead} {node}".rstrip() + self.comment()
            self.emit(line, may_change or (self.edited and not is_word))
        elif node.form == "flow" or not node.items:
            self.emit(f"{lead} {self.inline(node)}" + self.comment(), self.edited)
        elif node.form == "block" and in_list and not node.anchor:
            self.block(node, indent + len(self.dash), " " * indent + self.dash)
        else:
            self.several_lines(lead, node, indent, in_list, may_change)

    def several_lines(self, lead, node, indent, in_list, may_change):
        if node.anchor:
            lead += f" &{node.anchor}"
        if node.form == "wrapped":
            self.wrapped(lead, node, indent)
        elif node.form == "spread":
            self.spread(lead, node, indent, may_change)
        else:
            self.emit(lead + self.comment(), may_change)
            step = self.step if node.mapping else self.list_step
            self.block(node, indent + (len(self.dash) if in_list else step))

    def text(self, lead, node, indent):
        self.emit(f"{lead} {node.header}", self.edited)
        for line in node.lines:
            self.emit(" " * (indent + 2) + line if line else "")
        self.after_text = True

    def wrapped(self, lead, node, indent):
        """One item a line, with the brackets on the first and last item's lines."""
        opening, closing = node.brackets
        for number, item in enumerate(node.items, 1):
            start = f"{lead} {opening}" if number == 1 else " " * (indent + 4)
            end = closing if number == len(node.items) else ","
            self.emit(start + self.flow_item(node, item) + end + self.comment(), self.edited)

    def spread(self, lead, node, indent, may_change):
        """One item a line, with each bracket on a line of its own."""
        opening, closing = node.brackets
        self.emit(f"{lead} {opening}" + self.comment(), may_change or "[" in lead)
        has_last_comma = self.pick.random() < 0.5
        for number, item in enumerate(node.items, 1):
            self.heading(indent + 4)
            comma = "," if has_last_comma or number < len(node.items) else ""
            line = " " * (indent + 4) + self.flow_item(node, item) + comma + self.comment()
            self.emit(line, self.edited or node.is_edited(item))
        self.emit(" " * (indent + 2) + closing + self.comment(), may_change)
