"""An independent reading of the two files, with PyYAML and none of the migrator's code."""

import copy
import functools
import itertools
import re
from collections import Counter

import yaml

NAMES = ("name", "hostname", "resourcename")


def load(text):
    return yaml.safe_load(text.removeprefix("\ufeff"))


def exact(data):
    """So that 1, 1.0 and True differ."""
    if isinstance(data, dict):
        return {key: exact(value) for key, value in data.items()}
    return [exact(item) for item in data] if isinstance(data, list) else (type(data), data)


def lowered(fields):
    return {str(key).lower(): value for key, value in (fields or {}).items()}


def named(body):
    if isinstance(body, dict):
        return [(str(name), lowered(fields)) for name, fields in body.items()]
    found = []
    for item in body:
        fields = lowered(item) if isinstance(item, dict) else {"name": item}
        name_key = next(key for key in NAMES if key in fields)
        found.append((str(fields.pop(name_key)), fields))
    return found


def taken(data, path):
    """What stands at a path, and the data with None in its place."""
    if not path:
        return data, None
    rest = copy.copy(data)
    found, rest[path[0]] = taken(data[path[0]], path[1:])
    return found, rest


def records(text, section, paths=None):
    """[(name, fields)] and the file's other data. `paths` lead to records that are elsewhere."""
    body, rest = load(text), {}
    if paths:
        found, rest = [], body
        for path in paths:
            body, rest = taken(rest, path)
            found += named(body)
        return found, rest
    if isinstance(body, dict) and section in lowered(body):
        rest = lowered(body)
        body = rest.pop(section)
    return named(body), rest


def hosts_of(name):
    """The hosts of a range such as `r[1-2]n[08-11]`."""

    def numbers(inside):
        for part in inside.replace(":", "-").split(","):
            low, high = part.split("-")[0], part.split("-")[-1]
            yield from (f"{number:0{len(low)}}" for number in range(int(low), int(high) + 1))

    pieces = re.split(r"\[(.*?)\]", name)
    choices = [numbers(piece) if index % 2 else [piece] for index, piece in enumerate(pieces)]
    return ["".join(choice) for choice in itertools.product(*choices)]


def held(holder):
    """The values in a block of any style, by resource."""
    if isinstance(holder, dict):
        return dict(holder)
    values = {}
    if isinstance(holder, str):
        holder = re.findall(r"[^\s(),;]+", holder)
    for item in holder or ():
        if isinstance(item, str):
            name, value = item.split("=", 1) if "=" in item else (item, True)
        elif len(item) == 1 and "name" not in item:
            [(name, value)] = item.items()
        else:
            name, value = [*item.values(), True][:2]
        assert name not in values
        values[name] = value
    return values


def host_table(text, key="resources", paths=None):
    """[(host, values, other fields)] in order, and the file's other data."""
    entries, rest = records(text, "hosts", paths)
    defaults = rest.get("defaults") or dict(entries).get("DEFAULT") or {}
    table = []
    for name, fields in entries:
        holder = fields.pop(key) if key in fields else defaults.get(key)
        if fields is defaults:
            fields[key] = holder
        table += [(host, held(holder), fields) for host in hosts_of(name)]
    return table, rest


def assert_hosts_gain(old, new, gains, key="resources", paths=None):
    gained = {host: values for name, values in gains.items() for host in hosts_of(name)}
    table, rest = host_table(old, key, paths)
    assert gained.keys() <= {host for host, _, _ in table}
    want = [[host, values | gained.get(host, {}), other] for host, values, other in table]
    got, got_rest = host_table(new, key, paths)
    assert exact([list(row) for row in got]) == exact(want)
    assert exact(got_rest) == exact(rest)


def without_maps(data, stays, key=None):
    """The data less each resourcemap, but for a template's and those of the resources that stay."""
    if not isinstance(data, dict):
        return [without_maps(item, stays) for item in data] if isinstance(data, list) else data
    names = [name for name in (key, *data.values()) if isinstance(name, str)]
    keeps_map = key == "template" or any(name in stays for name in names)
    kept = {}
    for name, value in data.items():
        if keeps_map or str(name).lower() != "resourcemap":
            kept[name] = without_maps(value, stays, name)
    return kept


def assert_only_maps_go(old, new, stays):
    assert exact(load(new)) == exact(without_maps(load(old), stays))


def comments(*texts):
    """How often each comment stands in these files. `# a  # b` is two."""
    found = Counter()
    for text in texts:
        text = text.removeprefix("\ufeff")
        outside = list(text)
        for token in yaml.scan(text):
            if isinstance(token, yaml.ScalarToken):
                start, end = token.start_mark.index, token.end_mark.index
                if token.style in ("|", ">"):
                    start = text.find("\n", start)  # the header may have a comment
                outside[start:end] = "\n" * (end - start)
        found.update(part.strip() for part in re.findall(r"#([^#\r\n]*)", "".join(outside)))
    return found


def assert_same_spelling(old, new):
    """The BOM, the line ends and the final newline."""
    assert new.startswith("\ufeff") == old.startswith("\ufeff")
    assert set(re.findall(r"\r?\n", new)) <= set(re.findall(r"\r?\n", old) or "\n")
    assert new.endswith("\n") == old.endswith("\n")


def is_subsequence(lines, of):
    remaining = iter(of)
    return all(line in remaining for line in lines)


def lines_dropped(old, new):
    """How many old lines are not in the longest sequence that the two have in common."""

    @functools.cache
    def common(i, j):
        if i == len(old) or j == len(new):
            return 0
        if old[i] == new[j]:
            return 1 + common(i + 1, j + 1)
        return max(common(i + 1, j), common(i, j + 1))

    return len(old) - common(0, 0)
