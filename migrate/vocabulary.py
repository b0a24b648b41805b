"""Every list of words, each under the question that it answers.

A word may stop a run or propose something to check; only evidence or the user lets a change
through. So each part says what becomes of a word that is not listed. Every word here is `plain`,
and so is every argument called `key`. Patterns are left uncompiled, as few runs need them.
"""

import re
from functools import cache

ALLOW_LIST = "_UNMAPPED_BUT_VALID_ITEM_KEYS"
ROOT_STRUCT = "ClusterConfig"
MAP_KEY = "resourcemap"
MAP_WORD = r"resource[-_]?map"
NUMERIC, STRING, BOOLEAN, UNTYPED = "Numeric", "String", "Boolean", ""


@cache
def plain(name: str) -> str:
    """The name without its letter case, `_` and `-`."""
    return name.lower().replace("_", "").replace("-", "")


# Which field is a record's name, or its value? With another word, the run stops.
NAME_FIELDS = ("name", "resource", "resourcename", "resname", "key", "id")
HOST_NAME_FIELDS = ("name", "hostname", "host", "nodename", "node", "fqdn", "id", "names")
GROUP_NAME_FIELDS = ("name", "groupname", "group", "rack", "id")
VALUE_FIELDS = ("value", "amount", "count", "quantity", "qty", "val", "total", "capacity")
PROSE = frozenset({"comment", "comments", "description", "desc", "note", "notes", "remark", "motd"})
ANNOTATIONS = PROSE | {"unit", "units", "type", "valuetype", "kind", "flags", "scale"}


def type_of_field(key: str) -> str | None:
    """The one type of value that a field such as `number` or `strVal` is for."""
    return TYPES.get(re.sub(r"\Aval(ue)?|val(ue)?\Z", "", key))


def value_fields(others: list[str], by_elimination: bool = True) -> list[str]:
    """Those of a record's fields, besides its name, that are evidently for the value."""
    named = [key for word in VALUE_FIELDS for key in others if plain(key) == word]
    typed = [key for key in others if type_of_field(plain(key))]
    rest = [key for key in others if plain(key) not in ANNOTATIONS]
    return named[:1] + typed or (rest if len(rest) == 1 and by_elimination else [])


# Which type has a resource? With another word, its values keep their spelling.
TYPES = {
    **dict.fromkeys(("numeric", "number", "num", "integer", "int", "uint"), NUMERIC),
    **dict.fromkeys(("float", "double", "real"), NUMERIC),
    **dict.fromkeys(("string", "str", "text"), STRING),
    **dict.fromkeys(("boolean", "bool", "flag"), BOOLEAN),
}

# Is a resource dynamic, or a pool? These only keep a map where it is.
NATURE_FIELDS = ("type", "kind", "mode", "class", "category", "update", "scope")
POOL_NATURES = frozenset({"cluster", "global", "shared"})
SENSED_VALUES = frozenset({"auto", "dynamic"})

# Is a value on `default` each host's own? Another field, or another nature, stops the run.
DYNAMIC_FLAGS = ("dynamic", "isdynamic")
STATIC_FLAGS = ("static", "isstatic")
PER_HOST_FLAGS = ("hostbased", "perhost")
SHARING_FLAGS = ("shared", "consumable", *PER_HOST_FLAGS)
RESOURCE_FIELDS = ANNOTATIONS.union(
    (*NAME_FIELDS, *NATURE_FIELDS, *SHARING_FLAGS, MAP_KEY),
    ("dynamic", "isdynamic", "static", "isstatic", "increasing", "release", "builtin", "shortcut"),
)
HOST_NATURES = frozenset({*TYPES, "static", "host", "perhost", "long", "size", "memory"})

# Where are the resources and the hosts? These propose; a map or a value finds other places.
RESOURCE_LISTS = frozenset({"resources", "resource"})
RESOURCE_SECTIONS = frozenset({"numeric", "string", "boolean", "static", "dynamic"})
HOST_LISTS = frozenset({"hosts", "host", "nodes", "node", "machines", "servers", "workers"})
MEMBER_LISTS = frozenset({"hosts", "nodes", "members", "groupmember", "groupmembers", "children"})
GROUP_FIELDS = frozenset({"groups", "group", "hostgroups", "hostgroup"})
GROUP_SECTION = r"groups?\Z|\A(?:racks|pools|partitions)\Z"
DEFAULTS = frozenset({"defaults", "default", "hostdefaults", "resourcedefaults"})
TEMPLATE_BLOCKS = frozenset({"profiles", "templates", "anchors"})
NO_HOST_LISTS = DEFAULTS | TEMPLATE_BLOCKS | {"vars", "queues"}


def is_host_list(key: str) -> bool:
    return key in HOST_LISTS or key.endswith(("hosts", "nodes", "hostlist", "nodelist", "nodesets"))


# Could a record be no host, or could there be more hosts? These only stop the run.
# A field that names a YAML file counts as an include, whatever its key.
SETTINGS_NAME = (
    r"(?:cluster|global|common|settings|config(?:uration)?|options|metadata|spec|vars|all|ssh"
    r"|logging|network|scheduler|site|queue|profile|template|base|\w*(?:groups?|defaults))s?"
)
NOT_IN_SERVICE = r"retired|decommission|disabled|ignore|exclude|spare|\Aold|switch|template"
INCLUDES = frozenset({"include", "includes", "import", "imports", "extends", "$ref"})

# Does a host say that it is a server, or a client? Another word sets it apart, and stops the run.
# A prefix must be the scheduler's: `nfs_server: false` makes no client.
_OURS = "(?:is|xce|lsf|batch|host|node)?"
MARK_KEYS = (
    rf"(?P<server>{_OURS}(?:server|exec|execute|exechost|executionhost|schedulable)"
    r"|(?:accepts?|runs?|canrun|allow)jobs)"
    rf"|(?P<client>{_OURS}(?:client|clientonly|submitonly|loginonly))"
    rf"|(?P<role>{_OURS}(?:roles?|mode|kind|class|type))"
)
SERVER_ROLES = frozenset({"server", "exec", "execute", "execution", "compute", "worker"})
CLIENT_ROLES = frozenset({"client", "submit", "submitonly", "submithost", "submission"})
AROUND_MARKS = frozenset({"xce", "lsf", "scheduler", "scheduling", "spec", "vars", "defaults"})

# Fields for a host's hardware, place and addresses. Hosts that differ only in these count as
# alike, and `default` reaches them all. A difference in any other field makes the tool ask.
DESCRIPTIVE_FIELDS = frozenset(
    {
        *("model", "cpumodel", "cputype", "gpumodel", "gputype", "arch", "architecture", "vendor"),
        *("os", "osversion", "kernel", "serial", "asset", "assettag", "rack", "row", "room"),
        *("address", "addr", "ip", "ipaddress", "mac", "port", "bmc", "ipmi"),
        *("hostname", "fqdn", "alias", "aliases", "nodeaddr", "ansiblehost"),
    }
)

# Does a key tell of a host's hardware or place, which any number of servers may share? Another
# key may set a host apart, or count along with a range, and then stops the run.
_HARDWARE = (
    r"(?:n|num|max|real|total|per|cpus?|gpus?|cores?|sockets?|threads?|mem(?:ory)?|ram|swap|tmp"
    r"|disks?|[mgt]i?b|maxjobs|mxj|slots|factor|weight|priority|port|model|(?:host)?type|arch(?:itecture)?"
    r"|os|vendor|racks?|row|room|location)+"
)


@cache
def says_hardware(key: str) -> bool:
    return re.fullmatch(_HARDWARE, key) is not None


# Could a key hold hosts' values? These rule a key out or rank it; hosts' values, the schema and the
# allow-list decide. Values under a key that was not taken are a doubt.
LABELS = frozenset({"labels", "tags", "annotations", "env", "environment", "metadata"})
EXAMPLE_LABEL = r"examples?|e\.?g\.?|sample|todo|was|old|usage|format"


def says_resource(key: str) -> bool:
    return "resource" in key


@cache
def says_limit(key: str) -> bool:
    """Whether what stands under this key bounds a resource or uses it, and so is not its value."""
    bounds = "threshold", "limit", "quota", "loadsched", "loadstop"
    return any(word in key for word in (*bounds, "reserv", "request", "require", "usage"))


# Is a file no configuration? A map in a file of another name keeps the allow-list's key.
TEST_FOLDER = r"(?i)(?:\A|/)(?:tests?|fixtures|testdata)/"
PROSE_FILE = (
    r"(?i)\.(?:md|markdown|rst|adoc|org|tex|html?|patch|diff|[1-8])\Z|(?:\A|/)docs?/.*\.txt\Z"
    r"|(?:\A|/)(?:readme|changelog|changes|news|notes|todo)(?:\.txt)?\Z"
)
