"""Training a custom model from a user's labels."""
