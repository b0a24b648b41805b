"""Finding and replacing absolute paths in a command."""

import pytest

from migrate.running.copy_paths import PathReplacer, paths_named


@pytest.mark.parametrize(
    "text",
    [
        "@",
        "cd @/src && make",
        'A="@"',
        "PATH=/bin:@/bin:$PATH",
        "${OUT:-@/live.bin}",
        "cc -I@/include -isystem@",
        "file://@/a",
        "#!@/.venv/bin/python",
        "Path(f'@/{name}')",
        "$(cat @)",
    ],
)
def test_a_whole_path_is_replaced(text):
    replacer = PathReplacer(["/no/xce"], "/copy")
    assert replacer.in_text(text.replace("@", "/no/xce")) == text.replace("@", "/copy")


@pytest.mark.parametrize(
    "text",
    [
        "/no/xce2 /no/xce.old /no/xce-b /no/xce@2 /no/xce+1 /no/xce~ /no/xceé",
        "/mnt/no/xce ./no/xce ~/no/xce /my-x/no/xce /é/no/xce /a//no/xce",
        '$(CURDIR)/no/xce ${TOP}/no/xce "$PWD"/no/xce "$(pwd)"/no/xce',
    ],
)
def test_part_of_a_longer_name_is_not(text):
    assert PathReplacer(["/no/xce"], "/copy").in_text(text) == text


def test_nor_is_a_neighbour_with_a_space_in_its_name(tmp_path):
    (tmp_path / "xce (old)").mkdir()
    replacer = PathReplacer([f"{tmp_path}/xce"], "/copy")
    text = f"diff {tmp_path}/xce '{tmp_path}/xce (old)'"
    assert replacer.in_text(text) == f"diff /copy '{tmp_path}/xce (old)'"


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("cp a ~/b", "/no/kim/b"),
        ("cp a $SET/b", "/set/b"),
        ('cp a "${SET}"/b', "/set/b"),
        ("cp a ${SET:-/other}/b", "/set/b"),
        ("cp a ${UNSET:-/other/b}", "/other/b"),
        ("cp a ${UNSET:-~/b}", "/no/kim/b"),
        ("DEST=/srv; cp a $DEST/b", "/srv/b"),
        ("cp a '/my site/b'", "/my site/b"),
        ("gen --out=/srv/b;", "/srv/b"),
        ("gen -o/srv/b", "/srv/b"),
    ],
)
def test_paths_are_expanded_as_the_shell_would(monkeypatch, text, location):
    monkeypatch.setenv("HOME", "/no/kim")
    assert paths_named(text, {"SET": "/set"})[0].location == location


def test_relative_and_unknown_paths_are_not_found():
    assert paths_named("cp a/b ./c ../d $UNSET/e $(pwd)/f", {}) == []
