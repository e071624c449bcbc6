"""Training a model on a user's labels, and scoring a model against labels."""
