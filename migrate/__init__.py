"""Fold xce's dead `resourcemap` entries into hosts.yaml."""

__version__ = "2.0.0"
