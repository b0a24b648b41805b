"""Text files as values: positions, edits and patches. Knows no file format."""
