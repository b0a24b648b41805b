"""How snapshots are stored. It is the default: syrupy's own would claim the whole folder."""

import difflib

from syrupy.extensions.single_file import SingleFileSnapshotExtension


class PlainFile(SingleFileSnapshotExtension):
    """One file a snapshot, compared as bytes so that CRLF counts."""

    file_extension = "txt"

    @classmethod
    def discovery_dirname(cls, *, test_location):
        """Its own folder alone, or syrupy would delete the gallery's inputs as unused."""
        return cls.dirname(test_location=test_location)

    def diff_lines(self, serialized_data, snapshot_data):
        old, new = (
            data.decode().replace("\r", "\\r").split("\n")
            for data in (snapshot_data, serialized_data)
        )
        return difflib.unified_diff(old, new, "snapshot", "received", lineterm="")
