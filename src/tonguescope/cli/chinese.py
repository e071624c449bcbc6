"""Running a Typer application with its help and its usage errors in Chinese."""

import re
import sys
from typing import Any

import typer

from tonguescope.cli.terminal import complain
from tonguescope.language import Language, Text
from tonguescope.language.commands import COMMANDS, DEFAULTS, EPILOG, HEADINGS, PARAMETERS, USAGE_ERRORS


def translate_help(group: Any, language: Language) -> None:
    """Replace the help of the group, its commands and their parameters. What has no translation stays as it is."""
    from typer import rich_utils

    def translated(english: str, chinese: str | None) -> str:
        return Text(english, chinese)[language] if chinese else english

    for name, heading in HEADINGS.items():
        setattr(rich_utils, name, translated("", heading))
    group.epilog = translated("", EPILOG)
    for name, command in {"": group, **group.commands}.items():
        command.help = translated(command.help, COMMANDS.get(name))
        for parameter in command.get_params(typer.Context(command)):
            chinese = PARAMETERS.get(f"{name}.{parameter.name}") or PARAMETERS.get(parameter.name)
            parameter.help = translated(parameter.help or "", chinese)
            if isinstance(parameter.show_default, str):
                parameter.show_default = translated(parameter.show_default, DEFAULTS.get(parameter.show_default))


def usage_error(english: str) -> Text:
    chinese = english = " ".join(english.split())
    for pattern, replacement in USAGE_ERRORS.items():
        chinese = re.sub(pattern, replacement, chinese)
    return Text(english, f"{chinese}用法见 --help。")


def run_in_chinese(app: typer.Typer, language: Language) -> None:
    group = typer.main.get_command(app)
    # Typer's formatting of help takes a while to import.
    if "--help" in sys.argv or not sys.argv[1:]:
        translate_help(group, language)
    try:
        sys.exit(group.main(standalone_mode=False))
    except typer.TyperException as error:
        # With no arguments at all, the help has been printed and there is no message.
        if error.format_message():
            complain(usage_error(error.format_message()))
        sys.exit(error.exit_code)
