"""Blind grading: several raters give their own grades of the same photos."""
