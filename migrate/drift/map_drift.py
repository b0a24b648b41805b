"""The drift that shows without reading any hosts, and the baseline's lines in words."""

import re
from collections.abc import Iterator

from migrate.allow_list.script import AllowList
from migrate.drift.baseline import Accepted, Baseline
from migrate.drift.baseline_file import BaselineFile
from migrate.findings import Finding, Place
from migrate.options import Options
from migrate.repository.discovery import is_for_tests, role_of
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.vocabulary import ALLOW_LIST, MAP_WORD
from migrate.wording import names_listed, option, shown

_MAP_OUTSIDE_COMMENT = rf"""(?i)[^#]*{MAP_WORD}["']?\s*:""".encode()


def value_in_words(line: Accepted) -> str:
    if isinstance(line.value, bool):
        return str(line.value).lower()
    return "no value" if line.value is None else shown(line.value)


def entry_in_words(line: Accepted, most: int = 3) -> str:
    """As in "4 on node[01-02]", with at most this many names."""
    return f"{value_in_words(line)} on {names_listed(line.location, most)}"


def accepted_line(line: Accepted) -> str:
    """What a line of the baseline accepts or decides, in words."""
    if line.option:
        typed = option(f"--{line.option}", str(line.value))
        return f"{typed} for {line.file}" if line.file else typed
    if line.field:
        return f"{line.field} is live in the schema"
    what = entry_in_words(line, len(line.location)) if line.location else "its whole map"
    return f"{shown(line.resource)}: {what} ({line.kind}, in {line.file})"


def allow_list_drift(script: AllowList, options: Options) -> Iterator[Finding]:
    message = f'no resourcemap is left, but {ALLOW_LIST} still allows "resourcemap"'
    remedy = f"Remove the key with `{options.command()}`."
    if script.computed:
        remedy = "Remove the key by hand."
    for offset in script.offsets:
        yield script.source.finding("stale-allow-list", offset, message, remedy)


def missing_key_notice(script: AllowList) -> Iterator[Finding]:
    if not script.offsets:
        message = f'a resource has a map, but {ALLOW_LIST} does not allow "resourcemap"'
        remedy = "The build may reject that map. Remove it, or add the key to this list again."
        offset = script.source.text.find(ALLOW_LIST)
        yield script.source.finding("key-not-allowed", offset, message, remedy)


def wire_drift(fields: dict[str, Place], baseline: Baseline, options: Options) -> Iterator[Finding]:
    remedy = f"Comment it out again, or accept it with `{options.command('update-baseline')}`."
    for name, place in fields.items():
        if Accepted("wire-field", field=name) not in baseline:
            message = f"{name} is live in the schema, so a resourcemap may reach the controller"
            yield Finding("live-wire-field", place, message, remedy)


def stale_notices(stale: Baseline, file: BaselineFile, options: Options) -> Iterator[Finding]:
    if not stale:
        return
    remedy = f"Delete the line, or let `{options.command('update-baseline')}` prune it."
    for line, place in file.places(stale).items():
        problem = "is doubled" if stale[line] < file.lines[line] else "matches nothing"
        message = f"{accepted_line(line)}: this line {problem}"
        yield Finding("stale-baseline", place, message, remedy, line.resource or None)


def excluded_cluster_notices(repository: Repository, listing: Listing) -> Iterator[Finding]:
    """A notice for each resources.yaml that --exclude leaves out, and that still has a map."""
    message = "this file still has a resourcemap, but --exclude keeps it from being checked"
    remedy = (
        "To migrate this cluster, remove its `exclude` from the baseline, pyproject.toml or the "
        "command, and preview the result with --dry-run. Otherwise nothing needs doing."
    )
    for path in listing.excluded:
        if role_of(path) != "resources" or is_for_tests(path) or path in listing.untracked:
            continue
        for number, text in enumerate(repository.if_it_says_map(path).splitlines(), 1):
            if re.match(_MAP_OUTSIDE_COMMENT, text):
                yield Finding("excluded-cluster", Place(path, number), message, remedy)
                break
