"""Fold xce's dead `resourcemap` entries into hosts.yaml."""

__version__ = "1.0.0"
