"""The tongue: its crop, its outline and a module for each sign."""
