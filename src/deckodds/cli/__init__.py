"""The `deckodds` command. Each subcommand is a module with a Typer `app`, imported only when it is run."""

import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn, TextIO

import typer

from deckodds.cli.supervised import link
from deckodds.errors import USE_SIMULATE, DeckOddsError, nearest

COMMANDS = {
    "games": "List the built-in games, or print one's rules to copy.",
    "solve": "Find a game's exact odds under best play.",
    "simulate": "Estimate a game's odds by playing it on real shuffles.",
    "sweep": "Solve a game for each combination of parameters.",
    "advise": "Give each option's exact value after the cards seen.",
    "play": "Play a game in the terminal.",
    "deck": "Read a deck list and show what it holds.",
    "draw": "Find the chance of drawing the cards you need.",
    "clock": "Clock Solitaire, worked through.",
    "bus": "Ride the Bus, worked through.",
}
MISTAKE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)

_PLAIN = dict(zip("♠♥♦♣×·−–—≈█", "SHDCx*---~#", strict=True))
_PLAIN |= {"…": "...", "±": "+/-", "≥": ">=", "≤": "<=", "≠": "!=", "→": "->", "α": "alpha", "ρ": "rho"}
_PLAIN |= dict(zip("▏▎▍▌▋▊▉", "   ####", strict=True))


def launch() -> NoReturn:
    """Run the command line as a program: under a supervisor, where the system can fork."""
    # NumPy starts threads for linear algebra, which nothing here has a use for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not hasattr(os, "fork"):
        sys.exit(main())
    from deckodds.cli.supervisor import Stop, supervise

    _spell_out_symbols()
    ending = supervise(main)
    if isinstance(ending, Stop):
        ending = _fail(ending.reason + _way_to_estimate(sys.argv[1:])) if ending.reason else INTERRUPTED
    # The supervisor has nothing to tidy, and Python would take some milliseconds over it.
    os._exit(ending)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command in this process, and return its exit status."""
    _spell_out_symbols()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        status = _run(arguments)
        print(end="", flush=True)
    except DeckOddsError as error:
        command = _way_to_estimate(arguments) if USE_SIMULATE in str(error) else ""
        return _fail(str(error).replace(f"\n{USE_SIMULATE}", command))
    except MemoryError:
        return _fail("The work needs more memory than there is.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard(sys.stdout)
        return PIPE_CLOSED
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        return _fail(f"Cannot write {error.filename or 'the output'}: {error.strerror}.")
    return status


def _fail(message: str) -> int:
    for stream, text in ((sys.stdout, ""), (sys.stderr, f"Error: {message}\n")):
        try:
            print(end=text, file=stream, flush=True)
        except OSError:
            _discard(stream)
    if supervisor := link():
        # Now, because a large game is freed when its error is dropped, and that is slow.
        supervisor.finish(MISTAKE)
    return MISTAKE


def _discard(stream: TextIO) -> None:
    """Drop what cannot be written. Python flushes once more as it exits, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _way_to_estimate(arguments: list[str]) -> str:
    """A line with the `simulate` command for the game that these arguments name, if they name one."""
    import shlex

    if not arguments or arguments[0] not in ("solve", "sweep", "advise", "play"):
        return ""
    command = typer.main.get_command(import_module(f"{__name__}.{arguments[0]}").app)
    given = command.make_context(None, arguments[1:], resilient_parsing=True).params
    settings = list(given["settings"] or ())
    if arguments[0] == "sweep":
        settings = [re.sub(r"=.*(\.\.|,).*", "=VALUE", setting) for setting in settings]
    goal = [f"--{way}={given[way]}" for way in ("maximize", "minimize") if given[way]]
    # Without the last option, simulate would first try to solve the game again.
    words = ["deckodds", "simulate", given["name"], *settings, *goal, "--choices", "search"]
    return f"\nFor an estimate: {shlex.join(words)}"


def _run(arguments: list[str]) -> int:
    first, *rest = arguments or ["--help"]
    if first in COMMANDS:
        app, name = import_module(f"{__name__}.{first}").app, f"deckodds {first}"
    elif first.startswith("-"):
        app, name, rest = _overview(), "deckodds", [first, *rest]
    else:
        raise DeckOddsError(f"There is no command {first!r}. {nearest(first, COMMANDS)}")
    # The boxed help cuts long options short.
    app.rich_markup_mode = None
    try:
        typer.main.get_command(app).main(rest, prog_name=name, help_option_names=["-h", "--help"])
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        return stop.code if isinstance(stop.code, int) else MISTAKE
    return 0


def _overview() -> typer.Typer:
    """What answers `--help` and `--version`, without importing any command."""
    app = typer.Typer(add_completion=False)

    @app.callback(invoke_without_command=True)
    def deckodds(
        version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    ) -> None:
        """Exact odds and best play of a card game, from its rules written as a Python function."""
        if version:
            from importlib import metadata

            print("deckodds", metadata.version("deckodds"))
            raise typer.Exit

    for name, summary in COMMANDS.items():
        app.command(name, help=summary)(lambda: None)
    return app


def _spell_out_symbols() -> None:
    """Print Q♠ as QS, and so on, where the terminal's encoding has no such symbol."""

    def plain(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        symbol = error.object[error.start]
        return _PLAIN.get(symbol, ascii(symbol)[1:-1]), error.start + 1

    codecs.register_error("deckodds", plain)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="deckodds")
