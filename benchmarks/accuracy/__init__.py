"""The documented figures, and a model against a user's own labels."""
