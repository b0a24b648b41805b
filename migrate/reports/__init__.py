"""What a run found, and one renderer for each format."""
