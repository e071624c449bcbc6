"""Errors that are the input's fault. Each has a code for programs and a one-line text for people."""

from tonguescope.language.text import Text


class TonguescopeError(Exception):
    """Something given to tonguescope cannot be used. `str()` gives the English, and `text` every language."""

    code = "invalid_input"

    def __init__(self, text: Text | str, code: str | None = None) -> None:
        super().__init__(text)
        self.text = Text(text, text) if isinstance(text, str) else text
        self.code = code or self.code


class PhotoError(TonguescopeError):
    """A photo cannot be read."""

    code = "unreadable_photo"


class FormatError(TonguescopeError):
    """A stored result, profile, model or label table cannot be read."""

    code = "unreadable_file"


class LabelError(FormatError):
    """Several faults at once, so that they can all be mended in one go."""

    code = "faulty_labels"

    def __init__(self, faults: list[str]) -> None:
        super().__init__(" ".join(faults))
        self.faults = faults
