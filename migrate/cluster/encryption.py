"""The advice for a file that SOPS has encrypted, which the tool can neither read nor edit."""

from migrate.wording import shell_word


def decryption_advice(path: str) -> str:
    word = shell_word(path)
    return (
        f"Decrypt it with `sops --decrypt --in-place {word}` and run again. "
        f"Before you commit, encrypt it as it was, as with `sops --encrypt --in-place {word}`. "
        "`--check` needs the decrypted files too, so decrypt them in CI first. "
        "The baseline holds the maps' values and host names in clear, so read it before you commit."
    )
