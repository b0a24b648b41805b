"""Fold xce's dead `resourcemap` entries into hosts.yaml."""

__version__ = "3.0.1"
