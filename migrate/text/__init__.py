"""Text files as values: positions, edits and patches. Nothing here depends on a file's format."""
