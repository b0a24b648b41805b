"""The command line: options in, a report and an exit code out."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import NoReturn, TextIO

from migrate import progress
from migrate.arguments import parse_arguments, requested_format
from migrate.findings import FATAL, Finding, Stop
from migrate.options import MIGRATING, Options
from migrate.reports.report import Report
from migrate.repository.files import Repository, open_repository
from migrate.repository.listing import listing_ahead
from migrate.settings import with_settings


def main() -> NoReturn:
    if sys.getfilesystemencoding() != "utf-8":
        # Start again in UTF-8 mode, so that names and arguments are decoded as the files are.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    _replace_closed_streams()
    # A run is short and keeps what it builds, and collecting among millions of nodes is slow.
    gc.disable()
    is_module = os.path.basename(sys.argv[0]) == "__main__.py"
    program = "python -m migrate" if is_module else "resourcemap-migrate"
    status = run(program, sys.argv[1:], starts_child_early=True)
    gc.freeze()  # or Python would collect once more on its way out
    sys.exit(status)


def _replace_closed_streams() -> None:
    """Treat a closed stream, as after `>&-`, like /dev/null.

    That also fills its descriptor, which the next file or pipe to be opened would otherwise get.
    """
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115


def run(program: str, arguments: Sequence[str], starts_child_early: bool = False) -> int:
    """Run one command, print its report, and return its exit code."""
    # Even a command line that does not parse is reported in the format that it asks for.
    options = Options(program, {}, mode="", format=requested_format(arguments))
    try:
        options = parse_arguments(program, arguments)
        repository = open_repository(options.repo)
        options = with_settings(options, repository)
        report = _run_mode(repository, options, starts_child_early)
    except SystemExit:  # argparse has printed --help or --version, perhaps only into a buffer
        return 0 if _write(sys.stdout, "") else FATAL
    except (Stop, KeyboardInterrupt) as stop:
        report = Report().stopped_by(stop)
    except MemoryError as error:
        error.__traceback__ = None  # it holds on to everything that was read
        gc.collect()
        report = Report([_out_of_memory()])
    except Exception as error:
        report = Report([_internal(error)])

    progress.step()
    for_stdout, for_stderr = _render(report, options)
    is_delivered = _write(sys.stdout, for_stdout)
    _write(sys.stderr, for_stderr)
    if report.signal:
        return 128 + report.signal
    return report.exit_code if is_delivered else FATAL


def _run_mode(repository: Repository, options: Options, starts_child_early: bool) -> Report:
    """Each mode imports only what it needs, because --check runs on every commit."""
    if options.mode == "check":
        with listing_ahead(repository.root):
            from migrate.commands.check import check

            return check(repository, options)
    if options.mode in MIGRATING:
        return _run_with_child(repository, options, starts_child_early)
    from migrate.commands.update_baseline import update_baseline

    return update_baseline(repository, options)


def _run_with_child(repository: Repository, options: Options, starts_early: bool) -> Report:
    from migrate.child import WIRE, Child

    with closing(Child()) as child:
        if starts_early:
            child.call(WIRE)  # pycapnp loads there while the rest of this program loads here
        if options.mode == "dry-run":
            with listing_ahead(repository.root):
                from migrate.commands.dry_run import dry_run

                return dry_run(repository, options, child)
        # A migration lists the files only once it has the lock.
        from migrate.commands.migration import migrate

        return migrate(repository, options, child)


def _render(report: Report, options: Options) -> tuple[str, str]:
    """The text for stdout and the text for stderr."""
    if options.format == "text":
        from migrate.reports.text import render_text

        return render_text(report, options)
    if options.format == "markdown":
        from migrate.reports.markdown import render_markdown
        from migrate.reports.text import summary_for_stderr

        # After `> pr.md`, the terminal would show neither the verdict nor the `git add` line.
        wants_summary = sys.stderr.isatty() or options.mode == "migrate"
        is_redirected = wants_summary and not sys.stdout.isatty()
        summary = summary_for_stderr(report, options) if is_redirected else ""
        return render_markdown(report, options), summary
    from migrate.reports.machine import RENDERERS

    return RENDERERS[options.format](report, options), ""


def _out_of_memory() -> Finding:
    message = "there is not enough memory to read these files"
    remedy = "Allow about 40 times their size, or take one cluster at a time with --resources."
    return Finding("limit", None, message, remedy)


def _internal(error: Exception) -> Finding:
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
    message = f"unexpected {type(error).__name__} in {where}: {error}"
    return Finding("internal", None, message, "Please report this, with the command that you ran.")


def _write(stream: TextIO, text: str) -> bool:
    """Write UTF-8 with its line ends untouched, as a patch needs. False if output was lost.

    Output that nobody wants is not lost: the stream was closed, or a reader such as `head` left.
    """
    data = memoryview(text.encode(errors="surrogateescape"))
    try:
        stream.flush()
        while data:
            written = stream.buffer.write(data)
            data = data[written:]
        stream.buffer.flush()
    except OSError as error:
        # Python flushes the stream again on exit, and would fail there in the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno in (errno.EPIPE, errno.EBADF):
            return True
        _write(sys.stderr, f"error: cannot write the output: {error.strerror}\n")
        return False
    return True
