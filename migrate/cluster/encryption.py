"""A file that SOPS has encrypted, which the tool can neither read nor edit."""

from migrate.findings import Stop
from migrate.wording import shell_word
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Document


def refuse_if_signed(document: Document) -> None:
    """Stop even if no edit is planned, since ciphertext would be compared as if it were a value."""
    if "mac" not in mappings.peek(mappings.peek_at(document.root, ["sops"])):
        return
    message = "this file cannot be used as it is, because SOPS has signed it"
    key = mappings.key_of(document.root, "sops")
    remedy = decryption_advice(document.path)
    raise Stop(document.finding("unwritable", key.start, message, remedy))


def decryption_advice(path: str) -> str:
    word = shell_word(path)
    return (
        f"Decrypt it with `sops --decrypt --in-place {word}` and run again. "
        f"Before you commit, encrypt it as it was, as with `sops --encrypt --in-place {word}`. "
        "`--check` needs the decrypted files too, so decrypt them in CI first. "
        "The baseline holds the maps' values and host names in clear, so read it before you commit."
    )
