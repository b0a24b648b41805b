"""YAML as text: positions, comments and edits. Nothing here knows about hosts or resources."""
