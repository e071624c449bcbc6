"""Rebuilding the shipped weights. None of this is in the wheel."""
