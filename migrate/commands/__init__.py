"""The modes: one short file for each."""
