"""A user's own labels: read, checked, split by patient, and compared with a model's answers."""
