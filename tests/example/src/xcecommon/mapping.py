"""How the items of the YAML files map onto the fields of ClusterConfig."""

ITEM_KEYS = {
    "hosts": {"name", "model", "server", "resources"},
    "resources": {"name", "type", "interval", "description"},
}


def resource_fields(item):
    return {
        "name": item["name"],
        "type": item["type"].lower(),
        "interval": item.get("interval", 0),
        "description": item.get("description", ""),
    }


def host_fields(item, types):
    members = {"Numeric": "number", "String": "text", "Boolean": "flag"}
    return {
        "name": item["name"],
        "model": item.get("model", ""),
        "server": item.get("server", True),
        "resources": [
            {"name": name, members[types[name]]: value}
            for name, value in item.get("resources", {}).items()
        ],
    }
