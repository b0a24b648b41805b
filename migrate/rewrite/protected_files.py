"""Files that an edit would harm: one that a program generates, and one that SOPS has signed."""

import re
from itertools import pairwise

from migrate.findings import Finding
from migrate.wording import shell_word
from migrate.yamltext import mappings
from migrate.yamltext.comments import Comment, comments_in
from migrate.yamltext.nodes import Document, Mapping, Node, Scalar, resolve
from migrate.yamltext.paths import walk

# Each pattern matches the start of a clause in lower case, so that its subject is the whole file.
# "do not edit the ids" and "queues.yaml is generated from this file" have other subjects.
# They are compiled only for a header that has one of the _SIGNS, which few have.
_SIGNS = r"generat|render|edit|modif|change|touch|manage|maintain|overwrit|auto"
_FILE = (
    r"(?:(?:this|the) (?:\w+ )?(?:file|config|configuration|inventory|document)"
    r"|this|it|file|code|(?:hosts|resources)(?:\.ya?ml)?|(?:\w+ )?inventory|(?:host|node) list)"
)
_FILE_IS = rf"(?:{_FILE} )?(?:(?:is|was|has been|gets|will be|is being) )?(?:an? )?"
_AUTOMATICALLY = r"(?:auto|automatically|machine|dynamically|programmatically)[ -]?"
_TOOLS = r"(?:ansible|puppet|chef|salt(?:stack)?|terraform|cfengine)"
_BY_HAND = r"(?: (?:by hand|manually|directly|here|below(?: this line)?))*"
_EDIT = r"(?:(?:hand|manually|directly)[ -])?(?:edit|modify|change|touch)(?: or \w+)?"
_WARNINGS = (
    # "Generated from inventory.csv", "This is an auto-generated file"
    rf"{_FILE_IS}(?:{_AUTOMATICALLY})?(?:(?:re)?generated|rendered)"
    r"(?:$| (?:by|from|with|using|via|on|at|file|automatically|\w+ly)\b| \d)",
    rf"{_FILE_IS}{_AUTOMATICALLY}(?:(?:re)?generated|created|written|rendered)\b",
    rf"{_FILE_IS}(?:created|written|rendered) automatically\b",
    # "Ansible managed", "This file is managed by Puppet"
    rf"{_FILE_IS}(?:{_TOOLS}[ -]managed|(?:managed|maintained) (?:by|with|via) {_TOOLS})\b",
    # "DO NOT EDIT", "Please don't modify this file by hand", "This file must not be edited"
    rf"(?:please |so )?(?:do not|don't|never) {_EDIT}(?: {_FILE})?{_BY_HAND}(?:$| (?:as|because) )",
    rf"(?:{_FILE} )?(?:(?:must|should) (?:not|never)|(?:is )?not to) be (?:edited|modified|changed)"
    rf"{_BY_HAND}$",
    # "Any manual changes will be overwritten"
    r"(?:(?:any|all|your|manual|local|hand) )*(?:changes|edits|modifications)"
    rf"(?: made)?(?: (?:to|in) {_FILE}| here)? (?:will be|are|get) (?:overwritten|lost)",
    rf"{_FILE} (?:will be|is|gets) overwritten",
)
_CLAUSE_BREAK = r"[.:](?!\w)|[,;!()\[\]{}<>#*=@\"\u2013\u2014]|(?<!\w)-|-(?!\w)| and "
# A line that ends in one of these words is only the start of a sentence.
_UNFINISHED = r"(?i)\b(?:is|are|was|were|be|been|get|gets|not|never|don't|the|an?)\Z"


def find_protection(old: Document, new: Document) -> Finding | None:
    """Why the `old` file must not be changed into the `new` one, or None if it may."""
    sops = mappings.peek(mappings.peek_at(old.root, ["sops"]))
    if "mac" in sops and _breaks_signature(old, new, sops):
        return _signed(old)
    for note in _readings(_header(old)):
        if _warns_against_edits(note.text):
            return _generated(old, note)
    return None


def _header(document: Document) -> list[Comment]:
    """The comments above the file's data, and top-level notes such as JSON's `"_comment"`."""
    root = document.root
    data_start = root.children[0].start if root.flow and root.children else root.start
    notes = comments_in(document, 0, data_start)
    if type(root) is Mapping:
        for key, value in mappings.pairs(root).values():
            if key.value.strip("_").lower().startswith(("generated_", "generatedby", "generated-")):
                notes.append(Comment(key.start, f"{key.value.replace('_', ' ')}: {value.value}"))
            elif " " in value.value:
                notes += [Comment(value.start, line) for line in value.value.splitlines()]
    return notes


def _readings(lines: list[Comment]) -> list[Comment]:
    """Each line by itself, and then each with the next one, since a sentence may be wrapped.

    After "cluster.bin is", the line "generated from this file" is not read by itself.
    """
    joined: list[Comment] = []
    for line in lines:
        if joined and re.search(_UNFINISHED, joined[-1].text.rstrip()):
            joined[-1] = _run_on(joined[-1], line)
        else:
            joined.append(line)
    pairs = [_run_on(first, second) for first, second in pairwise(joined)]
    return joined + pairs


def _run_on(first: Comment, second: Comment) -> Comment:
    return Comment(first.start, f"{first.text.rstrip()} {second.text.lstrip('# ')}")


def _warns_against_edits(note: str) -> bool:
    text = note.lower().replace("\u2019", "'")
    if not re.search(_SIGNS, text):
        return False
    for clause in re.split(_CLAUSE_BREAK, text):
        words = " ".join(clause.split())
        if any(re.match(warning, words) for warning in _WARNINGS):
            return True
    return False


def _generated(document: Document, note: Comment) -> Finding:
    message = (
        "the migration would edit this file, but its header says that it is generated "
        "or must not be edited, so the change could be lost"
    )
    remedy = (
        "If the file is kept by hand now, delete that warning and run again. If it is generated, "
        "delete the warning for this one run, then make the same change in the file's source."
    )
    finding = document.finding("unwritable", note.start, message, remedy)
    return finding._replace(details=(note.text,))


def _breaks_signature(old: Document, new: Document, sops: mappings.Fields) -> bool:
    """SOPS signs every value, unless it was told to sign only those that it encrypts."""
    only_secrets = sops.get("maconlyencrypted")
    secret_keys = sops.get("encryptedregex")
    if not (only_secrets and secret_keys and only_secrets.value == "true"):
        return True
    try:
        pattern = re.compile(secret_keys.value)
    except re.error:
        return True  # Go's syntax, which cannot be checked here
    return _secrets(old.root, pattern) != _secrets(new.root, pattern)


def _secrets(root: Node, secret_keys: re.Pattern[str]) -> list[list[str]]:
    """Each value that SOPS expects to be encrypted, after the keys to which it is tied."""
    secrets = []
    for path, node in walk(root):
        keys = [step for step in path if isinstance(step, str)]
        if isinstance(resolve(node), Scalar) and any(map(secret_keys.search, keys)):
            secrets.append([*keys, node.value])
    return secrets


def _signed(document: Document) -> Finding:
    path = shell_word(document.path)
    message = (
        "the migration would edit this file, but SOPS has signed it, "
        "so `sops --decrypt` would fail afterwards"
    )
    remedy = (
        f"Decrypt it with `sops --decrypt --in-place {path}` and run again. "
        f"Before you commit, encrypt it as it was, as with `sops --encrypt --in-place {path}`."
    )
    key = mappings.key_of(document.root, "sops")
    return document.finding("unwritable", key.start, message, remedy)
