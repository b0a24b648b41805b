"""The three proofs. None of them knows how the edits were made."""
