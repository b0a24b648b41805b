"""The baseline, and what has drifted from it."""
