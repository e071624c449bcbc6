"""A module for each sign of the face."""
