"""One file for each mode, and the last steps that modes share: verifying, writing and advice."""
