"""Finding `resourcemap` in the allow-list of build.py, removing it, and proving that edit."""
