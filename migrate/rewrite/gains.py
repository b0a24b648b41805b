"""What each host gains, spelled for hosts.yaml and with the comments that travel."""

from collections import defaultdict

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.spelling import spell_name, spell_value
from migrate.cluster.styles import Gain
from migrate.cluster.values import Value
from migrate.findings import Stop
from migrate.plan.decision import Decision
from migrate.rewrite.entry_comments import EntryComments
from migrate.yamltext.comments import usual_gap
from migrate.yamltext.drafts import Item


def gains_by_host(
    file: HostsFile, decisions: list[Decision], comments: dict[str, dict[int, EntryComments]]
) -> dict[str, list[Gain]]:
    gains: dict[str, list[Gain]] = defaultdict(list)
    as_json = file.document.is_json
    gap = usual_gap(file.document) if comments else None
    for decision in decisions:
        resource = decision.resource
        key, name = file.layout.keys[resource.type], spell_name(resource.name, as_json)
        by_entry = comments.get(resource.name)
        shared: dict[Value | None, Gain] = {}
        for host, entry in decision.fold.gains.items():
            gain = shared.get(entry.value)
            if gain is None:
                assert entry.value
                spelled = spell_value(entry.value, resource.type, key.conventions, as_json)
                if spelled is None:
                    message = f"{entry.value} has no spelling in JSON"
                    raise Stop(resource.blocker("bad-value", entry, message, "Change it"))
                gain = Gain(
                    resource.name, resource.type, entry.value, Item(name, spelled), key.fields
                )
                shared[entry.value] = gain
            if by_entry and (own := by_entry.get(entry.offset)) and own.host:
                above = tuple(comment.text for comment in own.above)
                beside = "".join((gap or own.gap) + comment.text for comment in own.beside)
                gain = gain._replace(pair=gain.pair._replace(above=above, beside=beside))
            gains[host].append(gain)
    return dict(gains)
