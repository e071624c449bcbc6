"""Published methods, trained and scored beside ours."""
