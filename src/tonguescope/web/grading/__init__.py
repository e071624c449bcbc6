"""The blind grading page, and its routes."""
