"""Finding the baseline's file and reading it, with the repairs that it needs."""

from migrate.drift.baseline import Baseline, read_baseline
from migrate.drift.baseline_file import BaselineFile, Repair, absent_baseline, seen_from_subfolder
from migrate.options import DEFAULT_BASELINE, Options
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.text.source import Source


def open_baseline(
    repository: Repository, options: Options, checkout: Listing | None
) -> BaselineFile:
    """The baseline, with a merge conflict settled and a moved cluster followed in its `lines`."""
    path = options.baseline
    prefix = ""
    if checkout and path == DEFAULT_BASELINE and not repository.exists(path):
        path = checkout.top + path
        prefix = checkout.prefix or ""
    if not repository.exists(path):
        return absent_baseline(repository.real(path), prefix)

    source = repository.read(repository.real(path))
    written, repairs = _read_lines(source, options)
    lines = Baseline()
    spellings = {}
    for line, count in written.items():
        here = seen_from_subfolder(line, prefix) if prefix else line
        if line.option == "exclude" and here in written:
            here = line  # Two globs, such as /old and /east/old, must not become one line.
        lines[here] += count
        spellings[here] = line
    baseline = BaselineFile(source, lines, True, prefix, spellings, repairs)

    files = {line.file for line in lines if line.file}
    missing = {file for file in files if not _is_in_place(repository, file)}
    if not missing:
        return baseline
    from migrate.drift.moves import with_move_followed  # Imported late: --check seldom needs it.

    return with_move_followed(baseline, missing, repository, options)


def _read_lines(source: Source, options: Options) -> tuple[Baseline, tuple[Repair, ...]]:
    if not any(line.startswith(("<", "=", ">", "|")) for line in source.text.splitlines()):
        return read_baseline(source), ()
    from migrate.drift.merge_conflict import read_both_sides  # Imported late, as above.

    lines, finding = read_both_sides(source, options)
    note = f"Settled the merge conflict in {source.path} by keeping the lines of both sides."
    return lines, (Repair(finding, note),)


def _is_in_place(repository: Repository, file: str) -> bool:
    """Lines name real paths, so a file that left a link behind has moved too."""
    return repository.exists(file) and repository.real(file) == file
