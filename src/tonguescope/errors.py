"""Errors that are the input's fault. Their messages are one line, fit to show to a user."""


class TonguescopeError(Exception):
    """Something given to tonguescope cannot be used."""


class PhotoError(TonguescopeError):
    """A photo cannot be read."""


class FormatError(TonguescopeError):
    """A stored result, profile, model or label table cannot be read."""


class LabelError(FormatError):
    """Several faults at once, so that they can all be mended in one go."""

    def __init__(self, faults: list[str]) -> None:
        super().__init__(" ".join(faults))
        self.faults = faults
