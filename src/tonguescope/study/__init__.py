"""A researcher's work: many photos into one table, comparing groups, and blind grading."""
