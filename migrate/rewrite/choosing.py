"""Which style, and which look of it, a host's new values get."""

from collections import Counter
from functools import cached_property

from migrate.cluster.hosts_file import HostRecord, HostsFile
from migrate.cluster.styles import STYLES, Holder, Look, Style
from migrate.findings import Stop
from migrate.wording import printable, shown
from migrate.yamltext.nodes import Node, Scalar, Sequence


class StyleChooser:
    """A host's own style, else the file's usual one, else the one from the options."""

    def __init__(self, file: HostsFile, fallback: str | None) -> None:
        self._file = file
        self._fallback = STYLES[fallback] if fallback else None
        self._looks: dict[Node, Look] = {}
        self._usual: dict[type[Node] | None, tuple[Style, Look] | None] = {}
        self.used: dict[str, None] = {}
        self.from_option = False

    def choose(self, host: HostRecord) -> tuple[Style, Look]:
        holder = host.holder
        if holder and holder.style and holder.cells:
            style, look = holder.style, self._look(holder)
        else:
            # Bare names must stay what they are: items of a list, or words in a string.
            shape = holder.shape if holder and holder.cells else None
            if shape not in self._usual:
                self._usual[shape] = self._find_usual(shape)
            style, look = self._usual[shape] or self._from_option(host, shape)
        self.used[style.name] = None
        return style, look

    def _look(self, holder: Holder) -> Look:
        assert holder.style
        if holder.node not in self._looks:
            self._looks[holder.node] = holder.style.look(self._file.document, holder)
        return self._looks[holder.node]

    @cached_property
    def _votes(self) -> Counter[tuple[Style, Look]]:
        holders = [self._file.default_holder, *(host.holder for host in self._file.records)]
        styled = [holder for holder in holders if holder and holder.style]
        voters = [holder for holder in styled if holder.cells] or styled
        return Counter((holder.style, self._look(holder)) for holder in voters if holder.style)

    def _find_usual(self, shape: type[Node] | None) -> tuple[Style, Look] | None:
        votes = [vote for vote in self._votes.most_common() if shape in (None, vote[0][0].shape)]
        by_style: Counter[Style] = Counter()
        for (style, _), count in votes:
            by_style[style] += count
        for usual, _ in by_style.most_common(1):
            return next(choice for choice, _ in votes if choice[0] is usual)
        if shape is Scalar and self._votes:  # the builder reads values, and a string has one way
            return STYLES["string"], Look()
        return None

    def _from_option(self, host: HostRecord, shape: type[Node] | None) -> tuple[Style, Look]:
        style = self._fallback
        if style is None or shape not in (None, style.shape):
            raise self._no_style(host, shape)
        self.from_option = True
        document = self._file.document
        if model := self._bare_models.get(style.shape):
            return style, style.look(document, model)
        return style, style.plain_look(document)

    @cached_property
    def _bare_models(self) -> dict[type[Node], Holder]:
        holders = (host.holder for host in reversed(self._file.records))
        return {h.shape: h for h in holders if h and h.cells}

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
