"""Picks the subcommand, and turns whatever goes wrong into one line."""

import argparse
import os
import re
import sys
import warnings
from collections.abc import Collection, Sequence
from typing import NoReturn

from .. import __version__
from ._commands import COMMANDS
from ._output import say

# As a shell reports a process that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_QUOTED = r"""(?<!\w)'[^']*'|"[^"]*\""""
# In a message: a quotation, an argument with or without its value, or a word.
_PART = re.compile(
    rf"{_QUOTED}|(?<![\w/.-])(\w+)(=(?:{_QUOTED}|None|False|(?![^ ,;.])))?(?![\w=/])"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{message}. See {self.prog} --help")
        raise SystemExit(2)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status.

    Parameters
    ----------
    argv : list of str, optional
        The arguments; those of the process by default.
    """
    options: set[str] = set()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")
            try:
                args, options = _parsed(sys.argv[1:] if argv is None else list(argv))
                args.run(args)
            finally:
                sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except Exception as error:
        say(_in_options(_message(error), options))
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        return 1
    return 0


def _parsed(argv: list[str]) -> tuple[argparse.Namespace, set[str]]:
    """The arguments that were given, and the names of all the subcommand's options."""
    parser = _Parser("fastcolloc", description="Find the words that belong together.")
    parser.add_argument("--version", action="version", version=f"fastcolloc {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (run, declarations) in COMMANDS.items():
        # An option that is not given is not passed on, so the library's default applies.
        command = subparsers.add_parser(
            name, help=run.__doc__, description=run.__doc__, argument_default=argparse.SUPPRESS
        )
        command.set_defaults(run=run)
        for declare in declarations:
            declare(command)
    if not argv or argv[0] not in COMMANDS:
        parser.parse_args(argv or ["--help"])
        parser.error("the command must come first")
    command = subparsers.choices[argv[0]]
    # Options may stand between files. Before Python 3.12, that parser mistakes a "--".
    parse = command.parse_args if "--" in argv else command.parse_intermixed_args
    return parse(argv[1:]), {action.dest for action in command._actions if action.option_strings}


def _discard_output() -> None:
    """Or Python would try to flush it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, OSError | ValueError | TypeError | ImportError | MemoryError):
        return str(error) or type(error).__name__
    return f"{type(error).__name__}: {error}"


def _in_options(message: str, options: Collection[str]) -> str:
    """A message of the library with its arguments spelt as options: --encoding 'cp949'."""

    def respelt(part: re.Match[str]) -> str:
        name, value = part.groups()
        is_subject = part.start() == 0 and message.startswith((" must", " needs"), part.end())
        if name not in options or not (value or "_" in name or is_subject):
            return part[0]
        option = name.replace("_", "-")
        if value == "=False":
            return f"--no-{option}"
        value = "none" if value == "=None" else (value or "")[1:]
        return f"{'-' if name == 'n' else '--'}{option} {value}".rstrip()

    return _PART.sub(respelt, message)
