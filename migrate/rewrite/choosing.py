"""Which style, and which appearance of it, a host's new values get."""

from collections import Counter
from functools import cached_property

from migrate.cluster.hosts_file import HostRecord, HostsFile
from migrate.cluster.styles import STYLES, Appearance, Style, ValueBlock
from migrate.findings import Stop
from migrate.wording import printable, shown
from migrate.yamltext.nodes import Node, Scalar, Sequence


class StyleChooser:
    """A host's own style, else the file's usual one, else the one from the options."""

    def __init__(self, file: HostsFile, fallback: str | None) -> None:
        self._file = file
        self._fallback = STYLES[fallback] if fallback else None
        self._appearances: dict[Node, Appearance] = {}
        self._usual: dict[type[Node] | None, tuple[Style, Appearance] | None] = {}
        self.used: dict[str, None] = {}
        self.from_option = False

    def choose(self, host: HostRecord) -> tuple[Style, Appearance]:
        block = host.block
        if block and block.style and block.values:
            style, appearance = block.style, self._appearance(block)
        else:
            # Bare names must stay what they are: items of a list, or words in a string.
            shape = block.shape if block and block.values else None
            if shape not in self._usual:
                self._usual[shape] = self._find_usual(shape)
            style, appearance = self._usual[shape] or self._from_option(host, shape)
        self.used[style.name] = None
        return style, appearance

    def _appearance(self, block: ValueBlock) -> Appearance:
        assert block.style
        if block.node not in self._appearances:
            self._appearances[block.node] = block.style.appearance(self._file.document, block)
        return self._appearances[block.node]

    @cached_property
    def _votes(self) -> Counter[tuple[Style, Appearance]]:
        blocks = [self._file.default_block, *(host.block for host in self._file.records)]
        styled = [block for block in blocks if block and block.style]
        voters = [block for block in styled if block.values] or styled
        return Counter((block.style, self._appearance(block)) for block in voters if block.style)

    def _find_usual(self, shape: type[Node] | None) -> tuple[Style, Appearance] | None:
        votes = [vote for vote in self._votes.most_common() if shape in (None, vote[0][0].shape)]
        by_style: Counter[Style] = Counter()
        for (style, _), count in votes:
            by_style[style] += count
        for usual, _ in by_style.most_common(1):
            return next(choice for choice, _ in votes if choice[0] is usual)
        if shape is Scalar and self._votes:  # the builder reads values, and a string has one way
            return STYLES["string"], Appearance()
        return None

    def _from_option(self, host: HostRecord, shape: type[Node] | None) -> tuple[Style, Appearance]:
        style = self._fallback
        if style is None or shape not in (None, style.shape):
            raise self._no_style(host, shape)
        self.from_option = True
        document = self._file.document
        if model := self._bare_models.get(style.shape):
            return style, style.appearance(document, model)
        return style, style.plain_appearance(document)

    @cached_property
    def _bare_models(self) -> dict[type[Node], ValueBlock]:
        blocks = (host.block for host in reversed(self._file.records))
        return {h.shape: h for h in blocks if h and h.values}

    def _no_style(self, host: HostRecord, shape: type[Node] | None) -> Stop:
        key = printable(self._file.key)
        choices = "".join(
            f"\n  --style {style.name:<8} {key}: {style.example}"
            for style in STYLES.values()
            if shape in (None, style.shape) or not (self._fallback or self._votes)
        )
        where = "a list" if shape is Sequence and self._votes else "a host"
        return self._file.document.source.stop(
            "no-style",
            host.record.name_node.start,
            f"{shown(host.record.name)} must gain a value, but nothing shows how {where} holds one",
            f"Choose the form that the builder reads, and its key with --key if need be:{choices}",
        )
