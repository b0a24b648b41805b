"""Each test is a before and an after."""

import pytest

from migrate.allow_list.codemod import remove_from_allow_list
from migrate.allow_list.proof import prove_allow_list
from migrate.allow_list.script import read_allow_list
from migrate.child import Child
from migrate.findings import Stop
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source
from migrate.vocabulary import ALLOW_LIST


def script(code):
    return Source("build.py", code.replace("KEYS", ALLOW_LIST).replace("@", '"resourcemap"') + "\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('KEYS = {@, "a"}', 'KEYS = {"a"}'),
        ('KEYS = { "a", @, "b" }', 'KEYS = { "a", "b" }'),
        ('KEYS = { "a", @ }  # why', 'KEYS = { "a" }  # why'),
        ('KEYS = {"é", @, "ü", @}', 'KEYS = {"é", "ü"}'),
        (
            'KEYS = dict(hosts={"a"}, resources={"b", @})',
            'KEYS = dict(hosts={"a"}, resources={"b"})',
        ),
        (
            'KEYS = {\n  "a",  # like\n        # resourcemap\n'
            '  @,  # dead\n      # for now\n  "b",\n}',
            'KEYS = {\n  "a",  # like\n        # resourcemap\n  "b",\n}',
        ),
        ("KEYS = [@]", "KEYS = []"),
        ('KEYS = {("resources", @), ("hosts", "a")}', 'KEYS = {("hosts", "a")}'),
        ('KEYS = {("resources", @): 1, "a": 2}', 'KEYS = {"a": 2}'),
        ('KEYS = ["resources/resourceMap", "a"]', 'KEYS = ["a"]'),
        ('KEYS = [\n    @  # dead\n  , "a"  # mine\n]', 'KEYS = [\n    "a"  # mine\n]'),
        (
            'KEYS = [ "a"  # mine\n  , @  # dead\n  , "b"\n]',
            'KEYS = [ "a"  # mine\n  , "b"\n]',
        ),
        ('KEYS = ( "a"  # mine\n  , @\n)', 'KEYS = ( "a",  # mine\n)'),
        ("KEYS = (@,)", "KEYS = ()"),
        ('KEYS = (@, "a")', 'KEYS = ("a",)'),
        ('KEYS = "a", @', 'KEYS = "a",'),
        ("KEYS = @,", "KEYS = ()"),
        ('KEYS = ("a"), @', 'KEYS = ("a"),'),
        ("KEYS = ({@})", "KEYS = (set())"),
        ("KEYS = set([@])", "KEYS = set()"),
        ('KEYS = frozenset(("a", @))', 'KEYS = frozenset(("a",))'),
        ("KEYS = frozenset(\n    {\n        @,\n    }\n)", "KEYS = frozenset()"),
        ('KEYS = {@: "why"}', "KEYS = {}"),
        ('KEYS = {"r": frozenset({@}), "q": (@, "a")}', 'KEYS = {"r": frozenset(), "q": ("a",)}'),
        ('KEYS = MappingProxyType({@: "why"})', "KEYS = MappingProxyType({})"),
        ("KEYS: Final = A | {@} | B", "KEYS: Final = A | set() | B"),
        ('KEYS = A.union({"a", @})', 'KEYS = A.union({"a"})'),
        ("KEYS = {*A, @}", "KEYS = {*A}"),
        ('KEYS = {"a"}\nKEYS |= {"b", @}', 'KEYS = {"a"}\nKEYS |= {"b"}'),
        ('class A:\n\tKEYS = {\n\t\t@,\n\t\t"a",\n\t}', 'class A:\n\tKEYS = {\n\t\t"a",\n\t}'),
        ('KEYS = {\n    "a",  # mine\n    @  # dead\n}', 'KEYS = {\n    "a",  # mine\n}'),
        ('KEYS = {\n    "a", @,  # both\n    "b",\n}', 'KEYS = {\n    "a",  # both\n    "b",\n}'),
        ('KEYS = {\n    @, "a",  # both\n}', 'KEYS = {\n    "a",  # both\n}'),
        ('KEYS = {"a",\n        @,  # dead\n        "b"}', 'KEYS = {"a",\n        "b"}'),
        ('KEYS = {@,  # dead\n        "b"}', 'KEYS = {"b"}'),
        ('KEYS = {"a",  # mine\n        @}', 'KEYS = {"a",  # mine\n        }'),
        ("KEYS = {  # why\n    @,  # dead\n}", "KEYS = set(  # why\n)"),
        ("KEYS = [\n    # heading\n    @,\n]", "KEYS = [\n    # heading\n]"),
        (
            'KEYS = [\n    # resourcemap is far\n\n    # near\n    @,\n    "a",\n]',
            'KEYS = [\n    # resourcemap is far\n\n    # near\n    "a",\n]',
        ),
        (
            'KEYS = {\n  # fmt: off\n  "a",\n  # fmt: on\n  # resourcemap is dead\n  @,\n}',
            'KEYS = {\n  # fmt: off\n  "a",\n  # fmt: on\n}',
        ),
        (
            'KEYS = {\n  # resourcemap: off for now\n  # keep-sorted start\n  @,\n  "b",\n}',
            'KEYS = {\n  # keep-sorted start\n  "b",\n}',
        ),
        (
            'KEYS = {\n  "b",\n  @,  # dead, but\n      # pre_exec is not\n  "q.pre_exec",\n}',
            'KEYS = {\n  "b",\n  # dead, but\n  # pre_exec is not\n  "q.pre_exec",\n}',
        ),
        (
            'KEYS = {\n  "b",\n  @,  # keep-sorted end\n}',
            'KEYS = {\n  "b",\n  # keep-sorted end\n}',
        ),
        ('KEYS = {@,  # type: ignore\n  "b"}', 'KEYS = {  # type: ignore\n  "b"}'),
        (
            'KEYS = {\n  # resourcemap names hosts\n  ("resources", @),\n  ("hosts", "b"),\n}',
            'KEYS = {\n  ("hosts", "b"),\n}',
        ),
        (
            'KEYS = {  # all\n  # resourcemap is dead\n  @,\n  "b",\n}',
            'KEYS = {  # all\n  "b",\n}',
        ),
        ('\x0c\nKEYS = {"a", @}\nKEYS2 = {@}', '\x0c\nKEYS = {"a"}\nKEYS2 = {@}'),
    ],
)
def test_the_word_leaves(before, after):
    source = script(before)
    assert not read_allow_list(source).computed
    assert Change(source, remove_from_allow_list(source)).after.text == script(after).text
    prove_allow_list(read_allow_list(source), script(after))


@pytest.mark.parametrize(
    ("after", "message"),
    [
        ('KEYS = {\n  "a",\n  "b",  # yours\n}', '"# mine" would be lost'),
        ('KEYS = {\n  "a",  # mine\n  # yours\n}', "more would change"),
        ('KEYS = [\n  "a",  # mine\n  "b",  # yours\n]', "more would change"),
        ('KEYS = {\n  "a",  # mine\n  @,\n  "b",  # yours\n}', "more would change"),
        ("KEYS = {", "more would change"),
    ],
)
def test_the_proof_refuses_a_wrong_edit(after, message):
    before = script('KEYS = {\n  "a",  # mine\n  @,  # dead\n  "b",  # yours\n}')
    with pytest.raises(Stop) as stop:
        prove_allow_list(read_allow_list(before), script(after))
    assert message in stop.value.findings[0].message


@pytest.mark.parametrize("comment", ["# fmt: on", "# resourcemap and tags are not sent"])
@pytest.mark.parametrize("lines", ["{}\n  @,", "@,  {}"])
def test_the_proof_refuses_to_lose_a_comment_that_is_not_the_keys_own(comment, lines):
    before = script(f'KEYS = [\n  {lines.format(comment)}\n  "tags",\n]')
    with pytest.raises(Stop) as stop:
        prove_allow_list(read_allow_list(before), script('KEYS = [\n  "tags",\n]'))
    assert f'"{comment}" would be lost' in stop.value.findings[0].message


@pytest.mark.parametrize(
    "code",
    [
        "OLD = {@}\nKEYS = A | OLD",
        "KEYS = {key for key in (@,)}",
        "KEYS = dict(resourcemap=1)",
        'KEYS = [("comment", @)]',
        'KEYS = {"resources": (@)}',
        "KEYS = set()\nKEYS.add(@)",
        'KEYS = {}\nKEYS[@] = "why"',
        "KEYS = {@} if OLD else set()",
    ],
)
def test_a_computed_word_is_found_and_left(code):
    found = read_allow_list(script(code))
    assert (len(found.computed), found.listings) == (1, [])


def test_a_migration_whose_codemod_goes_wrong_writes_nothing(repo, monkeypatch):
    before = script('KEYS = {"a", @}').text
    # With no schema, the codemod's edits are the only answer that the child is asked for.
    monkeypatch.setattr(Child, "result", lambda *_: edits_between(before, script("KEYS = {}").text))
    assert repo.write(build=before).look("", 2).says("error[proof-failed]")


def test_a_computed_list_stops_only_a_run_that_must_edit_it(repo):
    repo.write(build=script("KEYS = set('a resourcemap'.split())").text)
    repo.look("--dry-run --skip gpus")
    assert repo.look("--dry-run", 2).says("build.py:1:37: error[computed-allow-list]")
