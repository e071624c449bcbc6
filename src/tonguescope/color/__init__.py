"""Colour: its spaces, and the light that a photo was taken in."""
