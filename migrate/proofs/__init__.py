"""The meaning and wire proofs. They check the result of the edits, not how those were made."""
