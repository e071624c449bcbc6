"""A module for each sign on the top of the tongue."""
