"""The face's place, its eyes and smile, and its regions."""
