"""Which files are the schema: the one that defines ClusterConfig, or one that imports it."""

import pytest

from migrate.options import Options
from migrate.repository.discovery import discover
from migrate.repository.files import Repository
from migrate.repository.schema import read_schema

TYPES = """\
@0xb4a1d0c97e52f381;
# struct ClusterConfig is in another file.
struct Item { name @0 :Text; value @1 :UInt8; }
struct Host { name @0 :Text; resources @1 :List(Item); }
"""
CONFIG = """\
@0xd1c3f2a47b9e8605;
using Types = import "%s";
struct ClusterConfig { hosts @0 :List(Types.Host); }
"""
REQUEST = """\
@0xc7e1f2a47b9e8611;
using Config = import "config.capnp";
struct Request { serial @0 :UInt32; config @1 :Config.ClusterConfig; }
"""
OLD = "@0xe5a1d0c97e52f377;\nstruct ClusterConfig { port @0 :UInt16; }\n"


def schema_paths(repo, **options):
    repository = Repository(repo.root)
    options = Options("migrate", {}, **options)
    found = discover(repository, options, None, {})
    return read_schema(repository, found, options).paths


@pytest.mark.parametrize(
    ("config", "types"),
    [
        ("config.capnp", "controller.capnp"),
        ("controller.capnp", "types.capnp"),
        ("message.capnp", "types.capnp"),
    ],
)
def test_values_are_tried_against_it_whatever_the_files_are_called(repo, config, types):
    repo.write({f"proto/{config}": CONFIG % types, f"proto/{types}": TYPES})
    assert schema_paths(repo) == [f"proto/{config}", f"proto/{types}"]
    repo.replace("resources", "value: 4", "value: 300")
    assert repo.look("--dry-run", 1).says("UInt8")


@pytest.mark.parametrize("named", [None, "controller.capnp"])
def test_the_definition_that_imports_the_usual_file_beats_another(repo, named):
    files = {"config.capnp": CONFIG % "controller.capnp", "controller.capnp": TYPES}
    repo.write(files | {"attic/config.capnp": OLD})
    assert schema_paths(repo, schema=named) == ["config.capnp", "controller.capnp"]


def test_the_definition_that_the_usual_file_imports_beats_another(repo):
    files = {"controller.capnp": REQUEST, "config.capnp": CONFIG % "t.capnp", "t.capnp": TYPES}
    repo.write(files | {"attic/config.capnp": OLD})
    assert schema_paths(repo) == ["controller.capnp", "config.capnp", "t.capnp"]


def test_a_file_of_the_usual_name_that_has_no_part_in_the_message_is_passed_over(repo):
    files = {"config.capnp": CONFIG % "t.capnp", "t.capnp": TYPES}
    repo.write(files | {"robot/controller.capnp": "@0xe5a1d0c97e52f377;\nstruct Arm {}\n"})
    assert schema_paths(repo) == ["config.capnp", "t.capnp"]


def test_copies_that_differ_only_in_what_they_import_need_the_option(repo):
    for folder in ("a", "b"):
        repo.write({f"{folder}/config.capnp": CONFIG % "t.capnp", f"{folder}/t.capnp": TYPES})
    repo.look("--dry-run")
    repo.replace("b/t.capnp", "UInt8", "Text")
    assert repo.look("--dry-run", 2).says("differs from b/config.capnp")
    repo.look("--dry-run --schema a/config.capnp")


def test_a_file_that_wraps_the_message_is_read_for_the_builder(repo):
    repo.write({"config.capnp": CONFIG % "t.capnp", "t.capnp": TYPES, "rpc.capnp": REQUEST})
    assert "rpc.capnp" not in schema_paths(repo)
    assert "rpc.capnp" in schema_paths(repo, verify="make")
    repo.replace("rpc.capnp", "using", 'using Absent = import "/absent.capnp";\nusing')
    assert "rpc.capnp" not in schema_paths(repo, verify="make")
