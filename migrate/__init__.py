"""Fold xce's dead `resourcemap` entries into hosts.yaml."""

__version__ = "5.0.0"
