"""What each host gains: in which style, how it is spelled, and with which comments."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from migrate.cluster.hosts_file import HostsFile, Key
from migrate.cluster.records import Record
from migrate.cluster.sizes import Size, parse_size, written_like_hosts
from migrate.cluster.spelling import Conventions, Quotes, spell_value
from migrate.cluster.styles import STYLES, Appearance, Gain, Style, ValueBlock
from migrate.cluster.values import Value
from migrate.findings import Stop
from migrate.plan.decision import Decision
from migrate.rewrite.entry_comments import CommentsByMap
from migrate.vocabulary import NUMERIC
from migrate.wording import names_listed, printable, shown
from migrate.yamltext.comments import usual_gap
from migrate.yamltext.drafts import DraftItem
from migrate.yamltext.nodes import Document, Node, Sequence

_TRY = "Let the builder find it with `--verify COMMAND`"


def gains_by_host(
    file: HostsFile, decisions: list[Decision], comments: CommentsByMap, quotes: Quotes
) -> dict[str, list[Gain]]:
    gains: dict[str, list[Gain]] = defaultdict(list)
    as_json = file.document.is_json
    live_sizes = cache(file.live_sizes)
    gap = usual_gap(file.document) if comments else None
    for decision in decisions:
        resource = decision.resource
        key, name = file.layout.keys[resource.type], quotes.spell_name(resource.name)
        conventions = _conventions(key, quotes)
        by_entry = comments.get(resource.name)
        shared: dict[Value, Gain] = {}
        for host, entry in decision.fold.gains.items():
            gain = shared.get(entry.value)
            if gain is None:
                value = _with_hosts_unit(entry.value, resource.type, live_sizes)
                spelled = spell_value(value, resource.type, conventions, quotes, as_json)
                if spelled is None:
                    message = f"{entry.value} has no spelling in JSON"
                    raise Stop(resource.blocker("bad-value", entry, message, "Change it"))
                gain = Gain(
                    resource.name, resource.type, value, DraftItem(name, spelled), key.fields
                )
                shared[entry.value] = gain
            if by_entry and (own := by_entry.get(entry.offset)) and own.host:
                above = tuple(comment.text for comment in own.above)
                beside = "".join((gap or own.gap) + comment.text for comment in own.beside)
                gain = gain._replace(pair=gain.pair._replace(above=above, beside=beside))
            gains[host].append(gain)
    return dict(gains)


def _conventions(key: Key, quotes: Quotes) -> Conventions:
    """The key's conventions. Quotes that only the wire or the builder asks for are the file's."""
    if key.conventions.number_quote and not key.shows_numbers:
        return key.conventions._replace(number_quote=quotes.needed)
    return key.conventions


def _with_hosts_unit(value: Value, type: str, live_sizes: Callable[[], list[Size]]) -> Value:
    """A size as the hosts write theirs, such as `900G` for `900GB`. Other values are unchanged."""
    size = parse_size(value.text)
    if type != NUMERIC or size is None:
        return value
    text = str(written_like_hosts(size, live_sizes()) or size)
    return Value(text, text)


class StyleChooser:
    """A host's own style, else the layout's usual one. `used` has the names of those chosen."""

    def __init__(self, document: Document, key: Key) -> None:
        self._document = document
        self._key = key
        self.used: dict[str, None] = {}

    def choose(self, record: Record, block: ValueBlock | None) -> tuple[Style, Appearance]:
        key = self._key
        if key.rivals or key.objection:
            problem = f"hosts hold values under {shown(str(key))}, and {key.objection}"
            if key.rivals:
                problem = f"hosts could hold it under {names_listed([str(key), *key.rivals])}"
            raise self._stop(record, problem, f"{_TRY}, or name the one that it reads with --key.")
        if block and block.style and block.values and key.styles:
            style, appearance = block.style, block.style.appearance(self._document, block)
        else:
            # Bare names must stay what they are: items of a list, or words in a string.
            shape = block.shape if block and block.values and key.styles else None
            if shape not in key.styles:
                raise self._no_style(record, shape)
            style, appearance = key.styles[shape]
        if style.has_records and not key.fields:
            problem = f"the records under {shown(str(key))} do not show which fields it needs"
            raise self._stop(record, problem, f"{_TRY}, or give one host such a value by hand.")
        self.used[style.name] = None
        return style, appearance

    def with_separator(
        self, record: Record, appearance: Appearance, block: ValueBlock | None, gain_count: int
    ) -> Appearance:
        """The appearance of a string, which needs a separator once it has two tokens."""
        separator = self._key.separator
        if block and block.values:
            if block.separator:
                return appearance._replace(separator=block.separator)
            self._refuse_to_split_value(record, block)
        elif appearance.parentheses:
            separator = separator or " "
        elif gain_count < 2:
            return appearance
        if not separator:
            problem = f"nothing shows what separates two tokens under {shown(str(self._key))}"
            raise self._stop(record, problem, f"{_TRY}, or give it, as in `--separator ,`.")
        return appearance._replace(separator=separator)

    def _refuse_to_split_value(self, record: Record, block: ValueBlock) -> None:
        """Stop at a lone token such as `ids=0,1` if commas separate the tokens of this key."""
        mark = (self._key.separator or "").strip()
        if mark and mark in block.node.value:
            message = (
                f"{shown(record.name)} must gain a value, but it is not clear whether "
                f'the "{mark}" in {shown(block.node.value)} starts a new token'
            )
            remedy = (
                "If the word after it is a flag, declare that as a Boolean in resources.yaml. "
                "Otherwise add this host's value by hand, and run again."
            )
            raise self._document.stop("layout", block.node.start, message, remedy)

    def _no_style(self, record: Record, shape: type[Node] | None) -> Stop:
        choices = "".join(
            f"\n  --style {style.name:<8} {printable(str(self._key))}: {style.example}"
            for style in STYLES.values()
            if shape in (None, style.shape)
        )
        where = "a list" if shape is Sequence else "a host"
        remedy = f"{_TRY}, or choose the form that it reads, and if need be its --key:{choices}"
        return self._stop(record, f"nothing shows how {where} holds one", remedy)

    def _stop(self, record: Record, problem: str, remedy: str) -> Stop:
        message = f"{shown(record.name)} must gain a value, but {problem}"
        return self._document.stop("no-style", record.name_node.start, message, remedy)
