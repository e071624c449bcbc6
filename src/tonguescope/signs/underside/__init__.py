"""A module for each sign on the underside of the tongue."""
