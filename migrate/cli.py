"""The command line: options in, a report and an exit code out."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NoReturn, TextIO

from migrate import progress
from migrate.arguments import parse_arguments, requested_format
from migrate.findings import Finding, Stop
from migrate.options import MIGRATING, Options
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.settings import with_settings


def main() -> NoReturn:
    if sys.getfilesystemencoding() != "utf-8":  # names and arguments are UTF-8 in any locale
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A run is short and keeps what it builds, and collecting among millions of nodes is slow.
    gc.disable()
    is_module = os.path.basename(sys.argv[0]) == "__main__.py"
    program = "python -m migrate" if is_module else "resourcemap-migrate"
    status = run(program, sys.argv[1:], is_eager=True)
    gc.freeze()  # or Python would collect once more on its way out
    sys.exit(status)


def run(program: str, arguments: Sequence[str], is_eager: bool = False) -> int:
    options = Options(program, {}, mode="", format=requested_format(arguments))
    try:
        options = parse_arguments(program, arguments)
        repository = Repository(options.repo)
        options = with_settings(options, repository)
        report = _dispatch(repository, options, is_eager)
    except (Stop, KeyboardInterrupt) as stop:
        report = Report().stopped_by(stop)
    except MemoryError as error:
        error.__traceback__ = None  # which holds all that was read
        gc.collect()
        message = "these files need more memory than this process may have"
        remedy = "Allow it about 40 times their size, or take one cluster with --resources."
        report = Report([Finding("limit", None, message, remedy)])
    except Exception as error:
        report = Report(findings=[_internal(error)])
    progress.step()
    output, remarks = _render(report, options)
    written = _write(sys.stdout, output)
    _write(sys.stderr, remarks)
    return 128 + report.signal if report.signal else report.exit_code if written else 2


def _dispatch(repository: Repository, options: Options, is_eager: bool) -> Report:
    # Each mode imports only what it needs: --check runs on every commit.
    if options.mode == "check":
        from migrate.commands.check import check

        return check(repository, options)
    if options.mode not in MIGRATING:
        from migrate.commands.update_baseline import update_baseline

        return update_baseline(repository, options)
    from migrate.child import WIRE, Child

    with closing(Child()) as child:
        if is_eager:
            child.call(WIRE)  # pycapnp loads there while the rest of this program loads here
        if options.mode == "dry-run":
            from migrate.commands.dry_run import dry_run as command
        else:
            from migrate.commands.migration import migrate as command
        return command(repository, options, child)


def _render(report: Report, options: Options) -> tuple[str, str]:
    """The text for stdout and the text for stderr."""
    if options.format == "text":
        from migrate.reports.text import render_text

        return render_text(report, options)
    if options.format == "markdown":
        from migrate.reports.markdown import render_markdown

        return render_markdown(report, options), ""
    from migrate.reports.machine import RENDERERS

    return RENDERERS[options.format](report, options), ""


def _internal(error: Exception) -> Finding:
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
    message = f"unexpected {type(error).__name__} in {where}: {error}"
    return Finding("internal", None, message, "Please report this, with the command that you ran.")


def _write(stream: TextIO, text: str) -> bool:
    """Whether the text got out. It is UTF-8 with line ends untouched, as a patch needs."""
    data = memoryview(text.encode(errors="surrogateescape"))
    try:
        while data:
            data = data[stream.buffer.write(data) :]
        stream.buffer.flush()
    except OSError as error:
        # Python flushes again on exit, and would complain there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` may leave early
            with suppress(OSError):
                print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
            return False
    return True
