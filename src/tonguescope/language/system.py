"""The language that the user has chosen for their computer."""

import locale
import os
import sys

from tonguescope.language.tags import Language, language_of

# In gettext's order, after our own.
VARIABLES = ("TONGUESCOPE_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def system_language() -> Language:
    """The system's language if it is one of ours, and otherwise English."""
    tag = next((os.environ[name] for name in VARIABLES if os.environ.get(name)), "")
    if sys.platform == "win32" and not tag:
        import ctypes

        tag = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return language_of(tag.split(":")[0], default="en")
