"""What the names of keys and fields mean, in YAML and in Cap'n Proto alike.

Every word here is `plain`, and so is every argument called `key`.
"""

import re
from functools import cache

ALLOW_LIST = "_UNMAPPED_BUT_VALID_ITEM_KEYS"
MAP_KEY = "resourcemap"
MAP_WORD = r"resource[-_]?map"
NUMERIC, STRING, BOOLEAN, UNTYPED = "Numeric", "String", "Boolean", ""

NAME_FIELDS = ("name", "resource", "resourcename", "resname", "key", "id")
HOST_NAME_FIELDS = ("name", "hostname", "host", "nodename", "node", "fqdn", "id", "names")
VALUE_FIELDS = ("value", "amount", "count", "quantity", "qty", "val", "total", "capacity")
TYPES = {
    **dict.fromkeys(("numeric", "number", "num", "integer", "int", "uint"), NUMERIC),
    **dict.fromkeys(("float", "double", "real"), NUMERIC),
    **dict.fromkeys(("string", "str", "text"), STRING),
    **dict.fromkeys(("boolean", "bool", "flag"), BOOLEAN),
}
PROSE = frozenset({"comment", "comments", "description", "desc", "note", "notes", "remark", "motd"})
# Fields that say something about a value, and are never the value.
ANNOTATIONS = PROSE | {"unit", "units", "type", "valuetype", "kind", "flags", "scale"}

HOST_LISTS = frozenset({"hosts", "host", "nodes", "node", "machines", "servers", "workers"})
MEMBER_LISTS = frozenset({"hosts", "nodes", "members", "groupmember", "groupmembers", "children"})
GROUP_FIELDS = frozenset({"groups", "group", "hostgroups", "hostgroup"})
DEFAULTS = frozenset({"defaults", "default", "hostdefaults", "resourcedefaults"})
LABELS = frozenset({"labels", "tags", "annotations", "env", "environment", "metadata"})
TEMPLATE_BLOCKS = frozenset({"profiles", "templates", "anchors"})
INCLUDES = frozenset({"include", "includes", "import", "imports", "extends", "$ref"})


@cache
def plain(name: str) -> str:
    """The name without its letter case, `_` and `-`."""
    return name.lower().replace("_", "").replace("-", "")


def is_host_list(key: str) -> bool:
    return key in HOST_LISTS or key.endswith(("hosts", "nodes", "hostlist", "nodelist", "nodesets"))


def says_resource(key: str) -> bool:
    return "resource" in key


@cache
def says_limit(key: str) -> bool:
    """Whether what stands under this key bounds a resource or uses it, and so is not its value."""
    bounds = "threshold", "limit", "quota", "loadsched", "loadstop"
    return any(word in key for word in (*bounds, "reserv", "request", "require", "usage"))


def type_of_field(key: str) -> str | None:
    """The one type of value that a field such as `number` or `strVal` is for."""
    return TYPES.get(re.sub(r"\Aval(ue)?|val(ue)?\Z", "", key))


def value_fields(others: list[str], by_elimination: bool = True) -> list[str]:
    """Those of a record's fields, besides its name, that are evidently for the value."""
    named = [key for word in VALUE_FIELDS for key in others if plain(key) == word]
    typed = [key for key in others if type_of_field(plain(key))]
    rest = [key for key in others if plain(key) not in ANNOTATIONS]
    return named[:1] + typed or (rest if len(rest) == 1 and by_elimination else [])
