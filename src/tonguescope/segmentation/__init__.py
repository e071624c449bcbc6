"""Finding the tongue and the face, and mapping their parts. The signs are read from these views."""
