"""From a plan to edits. Never touches the disk."""
