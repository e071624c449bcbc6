"""The face: where it is, its eyes and smile, its regions and a module for each sign."""
