"""The `footnote` command."""

import io
import os
import sys

from agents.errors import FootnoteError

# Listed here so that `--help` needs neither Django nor valid settings.
COMMANDS = {
    "start": "Serve the pages and the API, and carry out runs",
    "research": "Write one report on a question",
    "audit": "Check a document against what it cites",
    "token": "Print a new API token for a user",
    "loginlink": "Print a link that logs a user in once",
    "extract": "Show the text that Footnote reads from files",
    "search": "Show the passages of files that best match a query",
    "checkclaims": "Check claims against their evidence",
    "plugins": "List the plugins, or install one",
    "newplugin": "Write a working plugin package to start from",
    "worker": "Carry out runs, without serving pages",
    "doctor": "Check the set-up, and say how to mend it",
    "backup": "Save everything to one file",
    "restore": "Bring everything back from a backup",
}
USAGE = """\
Footnote writes research reports in which every claim shows its evidence.

Usage: footnote COMMAND [OPTIONS]

{commands}

`footnote COMMAND --help` shows a command's options, and `footnote --version` the version.
Django's commands, such as changepassword and check, work too: `footnote help --commands`."""
# Django's commands that people run by hand, and that need the database to be ready.
NEED_DATABASE = {"changepassword", "createsuperuser", "dumpdata", "loaddata", "shell"}


def version() -> str:
    from importlib import metadata

    return metadata.version("footnote-research")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(USAGE.format(commands="\n".join(f"  {n:<13}{what}" for n, what in COMMANDS.items())))
    elif arguments in (["--version"], ["version"]):
        print(f"footnote {version()}")
    else:
        _run(arguments)


def _run(arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reports.settings")
    import django
    from django.core.management import execute_from_command_line

    try:
        if arguments[0] in NEED_DATABASE:
            django.setup()
            from reports.database.preparing import prepare

            prepare()
        execute_from_command_line(["footnote", *arguments])
        sys.stdout.flush()
    except FootnoteError as error:
        from reports.configuration.logs import redact

        sys.exit(redact(str(error)))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would fail again flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
