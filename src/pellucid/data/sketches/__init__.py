"""Drawings as data: read from files, or generated."""
