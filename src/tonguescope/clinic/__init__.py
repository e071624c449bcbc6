"""A clinic's patients and visits."""
