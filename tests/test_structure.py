"""The shape of the source."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

from support.repo import PROJECT

FILES = [path for path in (PROJECT / "migrate").rglob("*.py") if path.stem != "__init__"]
MODULES = {".".join(path.relative_to(PROJECT).with_suffix("").parts): path for path in FILES}


def imported_by(module):
    """Every module of the project that it imports, also late or only for annotations."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module)
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return names & MODULES.keys()


def package_of(module):
    return module.split(".")[1]


def test_no_modules_import_each_other():
    imports = {module: imported_by(module) for module in MODULES}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("migrate.findings") < order.index("migrate.cli")


def test_no_packages_import_each_other():
    imports = {}
    for module in MODULES:
        used = set(map(package_of, imported_by(module))) - {package_of(module)}
        imports.setdefault(package_of(module), set()).update(used)
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("yamltext") < order.index("cluster") < order.index("commands")


def test_a_files_name_is_enough_to_find_it():
    assert [name for name, count in Counter(path.name for path in FILES).items() if count > 1] == []
