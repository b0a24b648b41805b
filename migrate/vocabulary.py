"""The words that the tool recognises in configuration files, all in one place.

xce's files have no fixed format, so the tool knows the usual names for things. The comment on each
list says what the list decides, and what happens when a file uses a word that is not on it.

Every word here is in the form that `plain` gives, and so is every argument called `key`.
Patterns are left uncompiled, because few runs need them.
"""

import re
from functools import cache

ALLOW_LIST = "_UNMAPPED_BUT_VALID_ITEM_KEYS"  # in build.py, the keys that the builder skips
ROOT_STRUCT = "ClusterConfig"  # in the schema, the message that the controller receives
MAP_KEY = "resourcemap"
MAP_WORD = r"resource[-_]?map"  # any spelling of that key

# The types of a resource.
NUMERIC = "Numeric"
STRING = "String"
BOOLEAN = "Boolean"
UNTYPED = ""


@cache
def plain(name: str) -> str:
    """The name in lower case and without `_` or `-`, so that `max_jobs` matches `maxJobs`."""
    return name.lower().replace("_", "").replace("-", "")


# --- The fields of a record ---

# The field that gives a record's name; earlier words win. A record with none stops the run.
NAME_FIELDS = ("name", "resource", "resourcename", "resname", "key", "id")
HOST_NAME_FIELDS = ("name", "hostname", "host", "nodename", "node", "fqdn", "id", "names")
# The field that gives a group's name. A group with none is named by its key.
GROUP_NAME_FIELDS = ("name", "groupname", "group", "rack", "id")
# The field that gives the value in a record such as `{name: gpus, value: 4}`.
VALUE_FIELDS = ("value", "amount", "count", "quantity", "qty", "val", "total", "capacity")
# Fields that hold text for people. The tool looks for neither hosts nor values in them.
PROSE = frozenset({"comment", "comments", "description", "desc", "note", "notes", "remark", "motd"})
# Fields that describe a value, and are never the value itself.
ANNOTATIONS = PROSE | {"unit", "units", "type", "valuetype", "kind", "flags", "scale"}


def type_of_field(key: str) -> str | None:
    """The one type of value that a field such as `number` or `strVal` is for."""
    return TYPES.get(re.sub(r"\Aval(ue)?|val(ue)?\Z", "", key))


def value_fields(others: list[str], by_elimination: bool = True) -> list[str]:
    """The fields that may hold a record's value, out of all `others` than its name.

    These are the best of the VALUE_FIELDS, and any field that is named for a type. If there are
    none, then `by_elimination` accepts a field that is the only one besides annotations.
    """
    named = []
    for word in VALUE_FIELDS:
        named += [key for key in others if plain(key) == word]
    typed = [key for key in others if type_of_field(plain(key))]
    if named or typed:
        return named[:1] + typed
    rest = [key for key in others if plain(key) not in ANNOTATIONS]
    if by_elimination and len(rest) == 1:
        return rest
    return []


# --- What a resource declares ---

# The words for each type. With any other word, a resource's values keep their spelling.
TYPES = {
    **dict.fromkeys(("numeric", "number", "num", "integer", "int", "uint"), NUMERIC),
    **dict.fromkeys(("float", "double", "real"), NUMERIC),
    **dict.fromkeys(("string", "str", "text"), STRING),
    **dict.fromkeys(("boolean", "bool", "flag"), BOOLEAN),
}

# Fields that say what sort of resource this is, as in `kind: dynamic` or `scope: cluster`.
NATURE_FIELDS = ("type", "kind", "mode", "class", "category", "update", "scope")
# In such a field, these words declare a pool, and the map stays where it is.
POOL_NATURES = frozenset({"cluster", "global", "shared"})
# In such a field, these words declare no pool. With any other word, `default` is `unconfirmed`.
HOST_NATURES = frozenset({*TYPES, "static", "host", "perhost", "long", "size", "memory"})

# Flags that say whether a resource is reported at run time, and whether hosts share it.
DYNAMIC_FLAGS = ("dynamic", "isdynamic")
STATIC_FLAGS = ("static", "isstatic")
PER_HOST_FLAGS = ("hostbased", "perhost")
SHARING_FLAGS = ("shared", "consumable", *PER_HOST_FLAGS)
# As an entry's value on a Numeric resource, these words mean "reported at run time".
SENSED_VALUES = frozenset({"auto", "dynamic"})
# As a host's value of a Numeric resource, these words satisfy a rule. Any other fails the check.
AMOUNT_WORDS = SENSED_VALUES | {"unlimited", "infinite", "infinity", "inf"}

# Every field of a resource that the tool understands. Any other field might declare a pool, so it
# makes `default` `unconfirmed`.
RESOURCE_FIELDS = ANNOTATIONS.union(
    (*NAME_FIELDS, *NATURE_FIELDS, *DYNAMIC_FLAGS, *STATIC_FLAGS, *SHARING_FLAGS, MAP_KEY),
    ("increasing", "release", "builtin", "shortcut"),
)


# --- Where resources, hosts and groups stand ---

# The usual keys for the resources and the hosts. Under another key, they are found by their maps
# and their values.
RESOURCE_LISTS = frozenset({"resources", "resource"})
RESOURCE_SECTIONS = frozenset({"numeric", "string", "boolean", "static", "dynamic"})
HOST_LISTS = frozenset({"hosts", "host", "nodes", "node", "machines", "servers", "workers"})

# The field in which a group lists its members.
MEMBER_LISTS = frozenset({"hosts", "nodes", "members", "groupmember", "groupmembers", "children"})
# The field in which a host names its groups.
GROUP_FIELDS = frozenset({"groups", "group", "hostgroups", "hostgroup"})
# A key under which groups are defined. A list under another key cannot be named in a location.
GROUP_SECTION = r"groups?\Z|\A(?:racks|pools|partitions)\Z"
# Under such a key, a list of bare names only refers to hosts. A rack's list may define them.
MEMBERSHIP_SECTION = r"groups?\Z|\A(?:pool|partition)s?\Z"

# Keys for the fields that every record gets, and for sets of fields that a host may choose.
DEFAULTS = frozenset({"defaults", "default", "hostdefaults", "resourcedefaults"})
TEMPLATE_BLOCKS = frozenset({"profiles", "templates", "anchors"})
# Keys under which the tool does not look for hosts.
NO_HOST_LISTS = DEFAULTS | TEMPLATE_BLOCKS | {"vars", "queues"}


def is_host_list(key: str) -> bool:
    """Whether a key is named like a list of hosts, as `nodes` and `gpu_hosts` are."""
    return key in HOST_LISTS or key.endswith(("hosts", "nodes", "hostlist", "nodelist", "nodesets"))


# --- Signs that the hosts are not all, or not only, hosts. Each makes `default` stop the run. ---

# A record with such a name is more likely a block of settings than a host.
SETTINGS_NAME = (
    r"(?:cluster|global|common|settings|config(?:uration)?|options|metadata|spec|vars|all|ssh"
    r"|logging|network|scheduler|site|queue|profile|template|base|\w*(?:groups?|defaults))s?"
)
# In a section's key or a record's kind, these words suggest something that is no working host.
NOT_IN_SERVICE = r"retired|decommission|disabled|ignore|exclude|spare|\Aold|switch|template"
# Keys that bring in another file. A field that names a YAML file counts too, whatever its key.
INCLUDES = frozenset({"include", "includes", "import", "imports", "extends", "$ref"})
# Keys that say where more hosts are, in a file of any kind: `include_dir` or `nodes_file`.
PATH_TO_HOSTS = r"(?:include|import|host|node|inventory)s?(?:dir|directory|file|path|glob|from)s?\Z"


# --- Which hosts run jobs ---

# The keys that mark a host as a server or a client, by the kind of mark. A host with none is asked
# about. A prefix must refer to the scheduler: `nfs_server: false` is no mark.
_SCHEDULER_PREFIX = "(?:is|xce|lsf|batch|host|node)?"
MARK_KEYS = (
    rf"(?P<server>{_SCHEDULER_PREFIX}(?:server|exec|execute|exechost|executionhost|schedulable)"
    r"|(?:accepts?|runs?|canrun|allow)jobs)"
    rf"|(?P<client>{_SCHEDULER_PREFIX}(?:client|clientonly|submitonly|loginonly))"
    rf"|(?P<role>{_SCHEDULER_PREFIX}(?:roles?|mode|kind|class|type))"
)
# The roles that are marks. Any other, such as `master` or `login`, is left for the user to judge.
SERVER_ROLES = frozenset({"server", "exec", "execute", "execution", "compute", "worker"})
CLIENT_ROLES = frozenset({"client", "submit", "submitonly", "submithost", "submission"})
# Words that do not change a server's role, as in `compute node`. With any other, it is no mark.
BESIDE_SERVER_ROLE = CLIENT_ROLES | {"node", "host"}
# A mark also counts one level down, under these keys: `lsf: {server: false}`.
AROUND_MARKS = frozenset({"xce", "lsf", "scheduler", "scheduling", "spec", "vars", "defaults"})


# --- Fields that many hosts have in common ---

# The words that keys such as `max_gpus` or `real_memory_mb` are made of.
_HARDWARE = (
    r"(?:n|num|max|real|total|per|cpus?|gpus?|cores?|sockets?|threads?|mem(?:ory)?|ram|swap|tmp"
    r"|disks?|[mgt]i?b|maxjobs|mxj|slots|factor|weight|priority|port|model|(?:host)?type"
    r"|arch(?:itecture)?|os|vendor|racks?|row|room|location)+"
)


@cache
def says_hardware(key: str) -> bool:
    """Whether a key gives a host's size, make or place, which many hosts may have in common.

    Under any other key, a number might be an address that counts along with a host range, and a
    host's name might be a link to that host's values. Either stops the run.
    """
    return re.fullmatch(_HARDWARE, key) is not None


# --- Which key holds the hosts' values ---
# These only rank a key or rule it out. The hosts' values, the schema and build.py decide.

# Keys for free-form labels, which may look like values.
LABELS = frozenset({"labels", "tags", "annotations", "env", "environment", "metadata"})
# Words that introduce an example in a comment, as in `# example:`, and so are no key.
EXAMPLE_LABEL = r"examples?|e\.?g\.?|sample|todo|was|old|usage|format"


def says_resource(key: str) -> bool:
    return "resource" in key


def without_resources(key: str) -> str:
    """`custom` for `custom_resources`, whose field in the schema may well have the shorter name."""
    return re.sub(r"resources?\Z", "", key)


@cache
def says_limit(key: str) -> bool:
    """Whether a key holds limits on resources or requests for them, and so not their values."""
    limits = ("threshold", "limit", "quota", "loadsched", "loadstop")
    requests = ("reserv", "request", "require", "usage")
    return any(word in key for word in limits + requests)


# --- Files that are no configuration ---
# A map in any other file may be read by the builder, so it keeps `resourcemap` in the allow-list.

TEST_FOLDER = r"(?i)(?:\A|/)(?:tests?|fixtures|testdata)/"
PROSE_FILE = (
    r"(?i)\.(?:md|markdown|rst|adoc|org|tex|html?|patch|diff|[1-8])\Z|(?:\A|/)docs?/.*\.txt\Z"
    r"|(?:\A|/)(?:readme|changelog|changes|news|notes|todo)(?:\.txt)?\Z"
)
