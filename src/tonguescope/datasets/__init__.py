"""Labelled photos, their splits, and a module for each file format."""
