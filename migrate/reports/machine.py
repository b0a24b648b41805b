"""The formats for programs: JSON, GitHub annotations and GitLab's Code Quality report."""

import json
import os
from collections import Counter
from functools import cache
from hashlib import sha256
from typing import Any

from migrate.cluster import ranges
from migrate.findings import FAILURE, FATAL, NOTICE, Finding, Place
from migrate.grouping import grouped
from migrate.options import Options
from migrate.reports.report import ClusterSummary, MessageSummary, Report, ResourceSummary
from migrate.repository.listing import checkout_top
from migrate.repository.mentions import Mention
from migrate.wording import printable

REPORT_VERSION = 1
_SEVERITIES = {NOTICE: "notice", FAILURE: "error", FATAL: "fatal"}
_GITLAB_SEVERITIES = {NOTICE: "info", FAILURE: "major", FATAL: "blocker"}


def render_json(report: Report, options: Options) -> str:
    mentioning_files = {mention.path for mention in report.mentions}
    failing_codes = {failure.code for failure in report.check_failures}
    data = {
        "version": REPORT_VERSION,
        "mode": options.mode or None,
        "exit_code": report.exit_code,
        "findings": list(map(_finding, report.sorted_findings())),
        "clusters": list(map(_cluster, report.clusters)),
        "build": report.build,
        "baseline": _baseline(report),
        "proofs": _proofs(report),
        "messages": list(map(_message, report.messages)),
        "mentions": sorted(mentioning_files),
        "mention_lines": list(map(_mention, report.mentions)),
        "uses": list(map(_mention, report.uses)),
        "tests_to_update": report.tests_to_update,
        "notes": report.notes,
        "accepted": report.accepted,
        "uncommitted": report.uncommitted,
        "check_fails_on": sorted(failing_codes),
        "written": report.written_paths,
        "add_command": report.add_command,
        "patch": report.patch,
        "next_command": None if report.exit_code else report.next_command,
    }
    return json.dumps(data) + "\n"


def _baseline(report: Report) -> dict[str, Any] | None:
    if report.exit_code or not report.baseline:
        return None
    return report.baseline._asdict()


def _mention(mention: Mention) -> dict[str, Any]:
    return _only(mention, "path", "line", "text")


def _only(record: Any, *fields: str) -> dict[str, Any]:
    return {field: getattr(record, field) for field in fields}


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": _SEVERITIES[finding.level],
        "location": finding.place._asdict() if finding.place else None,
        "resource": finding.resource,
        "message": "\n".join([finding.message, *finding.details]),
        "remedy": finding.remedy,
    }


def _proofs(report: Report) -> dict[str, Any]:
    fields = "ran", "proved", "detail", "approved"
    return {name: _only(proof, *fields) for name, proof in report.proofs.items()}


def _message(message: MessageSummary) -> dict[str, Any]:
    """Hosts with the same changes stand together."""
    by_host = grouped((host, (name, was, now)) for host, name, was, now in message.changes)
    alike = grouped((tuple(own), host) for host, own in by_host.items())
    changes = []
    for values, hosts in alike.items():
        named = [{"resource": name, "before": was, "after": now} for name, was, now in values]
        changes.append({"hosts": ranges.in_brief(hosts), "values": named})
    return message._asdict() | {"changes": changes}


def _cluster(cluster: ClusterSummary) -> dict[str, Any]:
    fields = "resources_file", "hosts_file", "key", "layout", "styles", "style_from_option", "notes"
    return _only(cluster, *fields) | {"resources": [_resource(each) for each in cluster.resources]}


def _resource(resource: ResourceSummary) -> dict[str, Any]:
    placements = []
    for placement in resource.placements:
        hosts = list(placement.hosts)
        if resource.outcome == "folds":
            hosts = ranges.in_brief(hosts)
        placements.append({"value": placement.value, "hosts": hosts})
    fields = "name", "kind", "outcome", "total_before", "total_after", "total_counts_hosts", "notes"
    return _only(resource, *fields) | {"is_split": resource.is_split, "placements": placements}


def render_github(report: Report, options: Options) -> str:
    lines = []
    repo = os.path.abspath(options.repo)
    for finding in report.sorted_findings():
        properties: dict[str, str] = {}
        message = _sentence(finding)
        if finding.place:
            path = _from_top(repo, finding.place.path)
            place = finding.place._replace(path=path)
            properties |= {"file": path, "line": str(place.line), "col": str(place.column)}
            message = f"{printable(str(place))}: {message}"  # logs show the message alone
        properties["title"] = f"resourcemap-migrate ({finding.code})"
        listed = ",".join(f"{name}={_github_property(value)}" for name, value in properties.items())
        level = "error" if finding.level else "notice"
        lines.append(f"::{level} {listed}::{_github_text(message)}\n")
    return "".join(lines)


def _github_text(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _github_property(text: str) -> str:
    return _github_text(text).replace(":", "%3A").replace(",", "%2C")


def render_gitlab(report: Report, options: Options) -> str:
    issues = []
    repo = os.path.abspath(options.repo)
    repeats: Counter[str] = Counter()
    for finding in report.sorted_findings():
        place = finding.place or Place(".")
        path = _from_top(repo, place.path)
        # No line number goes in, so that an entry that only moved is not reported as new.
        identity = ascii((finding.code, path, finding.message))
        repeats[identity] += 1
        issue = {
            "description": _sentence(finding),
            "check_name": finding.code,
            "fingerprint": sha256(f"{identity} {repeats[identity]}".encode()).hexdigest(),
            "severity": _GITLAB_SEVERITIES[finding.level],
            "location": {"path": path, "lines": {"begin": place.line}},
        }
        issues.append(issue)
    return json.dumps(issues) + "\n"


def _sentence(finding: Finding) -> str:
    """The whole finding but for its place, with each line safe to print."""
    message = f"{printable(finding.message)}."
    remedy = "\n".join(map(printable, finding.remedy.split("\n")))
    if finding.details:
        return "\n".join([message, *map(printable, finding.details), remedy])
    return f"{message} {remedy}"


@cache
def _from_top(repo: str, path: str) -> str:
    """The path from the checkout's top, as CI services want it, else from the current folder."""
    root = os.path.realpath(repo)
    relative = os.path.relpath(os.path.join(root, path), checkout_top(root)).replace(os.sep, "/")
    return path if relative.startswith("../") else relative


RENDERERS = {"json": render_json, "github": render_github, "gitlab": render_gitlab}
