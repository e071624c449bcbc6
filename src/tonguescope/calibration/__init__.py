"""Colour charts, white cards and device profiles."""
