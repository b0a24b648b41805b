"""Fold xce's dead `resourcemap` entries into hosts.yaml."""

__version__ = "4.0.0"
