"""Layouts and styles, read into typed hosts, resources and entries."""
