"""YAML as text: positions, comments, indentation, splicing. Knows no hosts or resources."""
