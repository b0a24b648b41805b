"""Time whole commands beside their peers, and print the tables of docs/performance.md."""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import shapes

import migrate

HERE = Path(__file__).resolve().parent
MIGRATE = [sys.executable, "-m", "migrate"]
HOSTS = 10_000


def once(command, status=0, prepare=None):
    """Seconds, and the peak memory in MB of the largest process."""
    if prepare:
        prepare()
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ended, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(ended)
    if process.returncode != status:
        sys.exit(f"exit {process.returncode}, not {status}: {command}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def race(jobs, rounds):
    """Medians. The jobs take turns, so that a noisy minute slows them all."""
    runs = [[once(*job) for job in jobs.values()] for _ in range(rounds)]
    return {
        name: [statistics.median(run[index][part] for run in runs) for part in (0, 1)]
        for index, name in enumerate(jobs)
    }


def table(headings, rows):
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def generate(shape, count, scratch):
    """In a child, because a process's peak memory starts from its parent's."""
    folder = scratch / f"{shape}-{count}"
    if not folder.exists():
        subprocess.run([sys.executable, HERE / "shapes.py", shape, str(count), folder], check=True)
    return folder


def peers(scratch, yq, rounds):
    small, large = (generate("mapping", count, scratch) for count in (HOSTS, 10 * HOSTS))
    copy = scratch / "copy"

    def fresh_copy():
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(small, copy)

    os.environ["RESOURCES"] = str(small / "resources.yaml")
    jobs = {
        "yq, bare fold": ([yq, "--from-file", HERE / "fold.yq", small / "hosts.yaml"],),
        "Migration": ([*MIGRATE, copy], 0, fresh_copy),
        "`--dry-run`": ([*MIGRATE, small, "--dry-run"],),
        "`--dry-run`, 100,000 hosts": ([*MIGRATE, large, "--dry-run"],),
    }
    results = race(jobs, rounds)
    results |= race(
        {"ruamel.yaml load, fold, dump": ([sys.executable, HERE / "ruamel_fold.py", small],)}, 1
    )
    seconds, memory = results["yq, bare fold"]
    rows = [
        [name, f"{time:.2f}", f"{peak:.0f}"]
        + (["", ""] if "100,000" in name else [f"{seconds / time:.1f}", f"{peak / memory:.2f}"])
        for name, (time, peak) in results.items()
    ]
    table(["Command", "Seconds", "MB", "Times yq's speed", "Share of yq's memory"], rows)


def check(scratch, rounds):
    example = scratch / "example"
    shutil.copytree(HERE.parent / "tests/example", example)
    shutil.copy(shapes.SCHEMA, example)
    once([*MIGRATE, example])
    checkout = shutil.copytree(example, scratch / "checkout")
    subprocess.run(["git", "init", "-q", checkout], check=True)
    jobs = {
        '`python -c "import ruamel.yaml"`': ([sys.executable, "-c", "import ruamel.yaml"],),
        "`--check`": ([*MIGRATE, example, "--check"],),
        "`--check` in a git checkout": ([*MIGRATE, checkout, "--check"],),
    }
    results = race(jobs, 10 * rounds)
    floor = next(iter(results.values()))[0]
    rows = [
        [name, f"{time * 1000:.0f}", f"{time / floor:.2f}"] for name, (time, _) in results.items()
    ]
    table(["Command", "Milliseconds", "Times the import"], rows)


def other_shapes(scratch, rounds):
    variants = [(shape, ["--dry-run"], int(shape == "unknown")) for shape in shapes.SHAPES]
    variants += [("mapping", ["--dry-run", "--format", "json"], 0), ("files", ["--check"], 1)]
    variants += [
        ("mapping", ["--check", "--format", name], 1)
        for name in ("text", "json", "github", "gitlab")
    ]
    rows = []
    for shape, options, status in variants:
        jobs = {
            count: ([*MIGRATE, generate(shape, count, scratch), *options], status)
            for count in (HOSTS, 10 * HOSTS)
        }
        (small, _), (large, _) = race(jobs, rounds).values()
        rows.append(
            [
                shape,
                f"`{' '.join(options)}`",
                f"{small:.2f}",
                f"{large:.1f}",
                f"{large / small:.1f}",
            ]
        )
    table(["Shape", "Options", "Seconds at 10,000", "At 100,000", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="peers, check, shapes (default: all)")
    parser.add_argument("--yq", default="yq", help="mikefarah's yq, version 4")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    compileall.compile_dir(Path(migrate.__file__).parent, quiet=1)  # as an installed copy is
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "peers": lambda: peers(Path(folder), options.yq, options.rounds),
            "check": lambda: check(Path(folder), options.rounds),
            "shapes": lambda: other_shapes(Path(folder), max(options.rounds // 3, 1)),
        }
        for part in options.parts or parts:
            parts[part]()


if __name__ == "__main__":
    main()
