"""The measurements behind the docs' tables. None of this is in the wheel."""
