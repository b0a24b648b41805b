"""What each host gains: how it is spelled, with which comments, and in which style."""

from collections import defaultdict

from migrate.cluster.hosts_file import HostsFile, Key, StyleChoice
from migrate.cluster.model import Entry, Resource
from migrate.cluster.records import Record
from migrate.cluster.spelling import Quotes, spell_value
from migrate.cluster.styles import STYLES, Appearance, Gain, ValueBlock
from migrate.cluster.values import Value, as_boolean
from migrate.findings import Stop
from migrate.plan.decision import Decision
from migrate.rewrite.entry_comments import CommentsByMap, EntryComments
from migrate.wording import names_listed, printable, shown
from migrate.yamltext.comments import usual_gap
from migrate.yamltext.drafts import DraftItem
from migrate.yamltext.nodes import Document, Node, Sequence

_ASK_BUILDER = "Let the builder find out with `--dry-run --verify COMMAND`"


def gains_by_host(
    file: HostsFile, decisions: list[Decision], comments: CommentsByMap, quotes: Quotes
) -> dict[str, list[Gain]]:
    gains: dict[str, list[Gain]] = defaultdict(list)
    speller = _Speller(file, quotes)
    gap = usual_gap(file.document) if comments else None
    for decision in decisions:
        resource = decision.resource
        comments_by_entry = comments.get(resource.name, {})
        by_value: dict[Value, Gain] = {}  # many hosts get the same value, so it is spelled once
        for host, entry in decision.fold.gains.items():
            gain = by_value.get(entry.value)
            if gain is None:
                gain = speller.gain(resource, entry)
                by_value[entry.value] = gain
            if entry.offset in comments_by_entry:
                gain = _with_comments(gain, comments_by_entry[entry.offset], gap)
            gains[host].append(gain)
    return dict(gains)


def _with_comments(gain: Gain, comments: EntryComments, file_gap: str | None) -> Gain:
    if comments.host is None:
        return gain
    gap = file_gap or comments.gap
    above = tuple(comment.text for comment in comments.above)
    beside = "".join(gap + comment.text for comment in comments.beside)
    return gain._replace(pair=gain.pair._replace(above=above, beside=beside))


class _Speller:
    """Spells the names and values of maps as the hosts file spells its own."""

    def __init__(self, file: HostsFile, quotes: Quotes) -> None:
        self._file = file
        self._quotes = quotes

    def gain(self, resource: Resource, entry: Entry) -> Gain:
        key = self._file.layout.keys[resource.type]
        conventions = key.conventions
        if conventions.number_quote and not key.shows_numbers:
            # The wire or the builder asks for quotes. Which mark is for the file to say.
            conventions = conventions._replace(number_quote=self._quotes.needed)
        value = entry.value
        as_json = self._file.document.is_json
        spelled = spell_value(value, resource.type, conventions, self._quotes, as_json)
        if spelled is None:
            message = f"{entry.value} has no spelling in JSON, in which the hosts file is written"
            raise Stop(resource.blocker("bad-value", entry, message, "Change the value"))
        pair = DraftItem(self._quotes.spell_name(resource.name), spelled)
        in_token = {True: conventions.true_in_token, False: conventions.false_in_token, None: ""}
        boolean = as_boolean(value, resource.type)
        return Gain(resource.name, resource.type, value, pair, key.fields, in_token[boolean])


class StyleChooser:
    """Chooses how a host holds a value under one key. It stops where nothing shows how."""

    def __init__(self, document: Document, key: Key) -> None:
        self._document = document
        self._key = key
        self._key_name = shown(str(key))
        self.used: dict[str, None] = {}  # the names of the styles chosen so far, in order

    def choose(self, record: Record, block: ValueBlock | None) -> StyleChoice:
        """The style of the host's own block, or else the one that most hosts have."""
        key = self._key
        if key.rivals or key.objection:
            raise self._unsure_of_key(record)
        if not key.styles:
            raise self._no_style(record, None)

        if block is None or not block.values:
            chosen = key.styles[None]
        elif block.style:
            chosen = StyleChoice(block.style, block.style.appearance(self._document, block))
        elif block.shape in key.styles:
            # Bare names must stay what they are: items of a list, or words in a string.
            chosen = key.styles[block.shape]
        else:
            raise self._no_style(record, block.shape)

        if chosen.style.has_records and not key.fields:
            problem = f"the records under {self._key_name} do not show which fields it needs"
            remedy = f"{_ASK_BUILDER}, or give one host such a value by hand."
            raise self._stop(record, problem, remedy)
        self.used[chosen.style.name] = None
        return chosen

    def with_separator(
        self, record: Record, appearance: Appearance, block: ValueBlock | None, gain_count: int
    ) -> Appearance:
        """The appearance of a string, which needs a separator once it has two tokens."""
        separator = self._key.separator
        if block and block.values:
            separator = block.separator or separator
        elif appearance.parentheses:
            separator = separator or " "
        elif gain_count < 2:
            return appearance
        if not separator:
            problem = f"nothing shows what separates two tokens under {self._key_name}"
            remedy = f"{_ASK_BUILDER}, or name the separator, as in `--separator ,`."
            raise self._stop(record, problem, remedy)
        return appearance._replace(separator=separator)

    def _unsure_of_key(self, record: Record) -> Stop:
        key = self._key
        if key.rivals:
            problem = f"hosts could hold it under {names_listed([str(key), *key.rivals])}"
        else:
            problem = f"hosts hold values under {self._key_name}, and {key.objection}"
        remedy = f"{_ASK_BUILDER}, or use --key to name the key that the builder reads."
        return self._stop(record, problem, remedy)

    def _no_style(self, record: Record, shape: type[Node] | None) -> Stop:
        holder = "a list" if shape is Sequence else "a host"
        lines = [
            f"{_ASK_BUILDER}, or choose the style that the builder reads. "
            "Add --key if it reads another key."
        ]
        for style in STYLES.values():
            if shape in (None, style.shape):
                example = f"{printable(str(self._key))}: {style.example}"
                lines.append(f"  --style {style.name:<8} {example}")
        return self._stop(record, f"nothing shows how {holder} holds one", "\n".join(lines))

    def _stop(self, record: Record, problem: str, remedy: str) -> Stop:
        message = f"{shown(record.name)} must gain a value, but {problem}"
        return self._document.stop("no-style", record.name_node.start, message, remedy)
