"""A parsed tree as plain data, for comparing the two parsers."""


def outline(node):
    inside = [outline(child) for child in getattr(node, "children", ())]
    return type(node), node.start, node.end, node.value, node.anchor, node.tag, inside
