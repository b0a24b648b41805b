"""The shape of the source."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

from support.repo import PROJECT

FILES = [path for path in (PROJECT / "migrate").rglob("*.py") if path.stem != "__init__"]


def test_no_packages_import_each_other():
    imports = {}
    for path in FILES:
        room = path.relative_to(PROJECT).parts[1].removesuffix(".py")
        nodes = (n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom))
        used = {node.module.split(".")[1] for node in nodes if node.module.startswith("migrate.")}
        imports.setdefault(room, set()).update(used - {room})
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("yamltext") < order.index("cluster") < order.index("commands")


def test_a_files_name_is_enough_to_find_it():
    assert [name for name, count in Counter(path.name for path in FILES).items() if count > 1] == []
