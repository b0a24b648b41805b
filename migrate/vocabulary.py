"""The words that mean a name or a value, in YAML records and Cap'n Proto structs alike."""

from functools import cache

ALLOW_LIST = "_UNMAPPED_BUT_VALID_ITEM_KEYS"
NAME_FIELDS = ("name", "resource", "resourcename", "key", "id")
HOST_NAME_FIELDS = ("name", "hostname", "host", "nodename", "node", "fqdn", "id")
VALUE_FIELDS = ("value", "amount", "count", "quantity", "qty", "val", "total", "capacity")


@cache
def plain(key: str) -> str:
    """The key without its letter case, `_` and `-`."""
    return key.lower().replace("_", "").replace("-", "")
