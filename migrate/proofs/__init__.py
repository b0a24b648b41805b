"""The meaning and wire proofs. Neither knows how the edits were made."""
