"""Rebuilding and evaluating the networks. Needs the `train` extra."""
