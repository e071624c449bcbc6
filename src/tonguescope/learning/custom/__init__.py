"""A model from a user's own labels."""
