"""Having the child process decode a built file, and keeping the result."""

from typing import NamedTuple

from migrate.builder.expected_output import Names
from migrate.builder.message_tree import Messages
from migrate.builder.splitting import SplitMessage, split_message
from migrate.child import Child
from migrate.repository.schema import Schema

_DECODING = "migrate.builder.decoding"


class BuiltFile:
    """The messages in a file that a build wrote. There are none if the file is something else."""

    def __init__(self, messages: Messages) -> None:
        self.messages = messages
        self._splits: dict[Names, SplitMessage] = {}

    def split(self, names: Names) -> SplitMessage:
        """The messages taken apart, by the names of one cluster."""
        if names not in self._splits:
            self._splits[names] = split_message(self.messages, names)
        return self._splits[names]


# The files of one build, by their path.
Built = dict[str, BuiltFile]


class Decoder(NamedTuple):
    """Reads files as messages of one schema. `names` has those of each cluster."""

    child: Child
    schema: Schema
    names: list[Names]

    def prepare(self) -> None:
        """Have the child import its code now, while the build runs."""
        self.child.call(_DECODING)

    def read(self, data: bytes, copy_folder: str) -> BuiltFile:
        """The decoding that names a host, or else the fullest."""
        self.child.call(_DECODING, "decode", self.schema.files, data, copy_folder)
        decodings: list[Messages] = self.child.result(self.schema.paths)
        for messages in decodings:
            if self.names_a_host(messages):
                return BuiltFile(messages)
        return BuiltFile(decodings[0] if decodings else [])

    def names_a_host(self, messages: Messages) -> bool:
        return any(names.any_host_in(messages) for names in self.names)
