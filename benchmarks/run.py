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
from functools import partial
from pathlib import Path

import shapes

import migrate

HERE = Path(__file__).resolve().parent
MIGRATE = [sys.executable, "-m", "migrate"]
BUILD = f"{sys.executable} build.py"
HOSTS = 10_000
SIZES = (300, HOSTS, 100_000)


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


def every_run(jobs, rounds):
    """The jobs take turns, so that a noisy minute slows them all."""
    runs = [[once(*job) for job in jobs.values()] for _ in range(rounds)]
    return dict(zip(jobs, zip(*runs, strict=True), strict=True))


def medians(runs):
    return [statistics.median(part) for part in zip(*runs, strict=True)]


def race(jobs, rounds):
    return {name: medians(runs) for name, runs in every_run(jobs, rounds).items()}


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


def with_pool(folder, location):
    with (folder / "resources.yaml").open("a") as file:
        file.write(shapes.POOL.format(location))
    return folder


def peers(scratch, yq, rounds):
    """The smaller cluster keeps a leftover, as most will."""
    copy, rows = scratch / "copy", []
    for count in (300, HOSTS):
        plain = generate("mapping", count, scratch)
        folder = shutil.copytree(plain, scratch / f"peers-{count}")
        if count < HOSTS:
            with_pool(folder, "all")

        def fresh_copy(folder=folder):
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(folder, copy)

        os.environ["RESOURCES"] = str(folder / "resources.yaml")
        jobs = {
            "yq, bare fold": ([yq, "--from-file", HERE / "fold.yq", folder / "hosts.yaml"],),
            "Migration": ([*MIGRATE, copy], 0, fresh_copy),
            "`--dry-run`": ([*MIGRATE, folder, "--dry-run"],),
        }
        runs = every_run(jobs, rounds * (1 if count == HOSTS else 4))
        for name, own in runs.items():
            ratios = [
                peer[0] / run[0] for peer, run in zip(runs["yq, bare fold"], own, strict=True)
            ]
            seconds, peak = medians(own)
            spread = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
            if name.startswith("yq"):
                spread = ""
            rows.append([f"{count:,}", name, f"{seconds:.2f}", f"{peak:.0f}", spread])
    table(["Hosts", "Command", "Seconds", "MB", "Times yq's speed"], rows)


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
    for hosts, location in (("10", "n[0-9]"), ("1,000,000", "n[000000-999999]")):
        folder = with_pool(
            shutil.copytree(generate("mapping", 10, scratch), scratch / hosts), location
        )
        once([*MIGRATE, folder])
        jobs[f"`--check`, a leftover on {hosts} hosts"] = ([*MIGRATE, folder, "--check"],)
    results = race(jobs, 10 * rounds)
    floor = next(iter(results.values()))[0]
    rows = [
        [name, f"{time * 1000:.0f}", f"{time / floor:.2f}"] for name, (time, _) in results.items()
    ]
    table(["Command", "Milliseconds", "Times the import"], rows)


def builder(scratch, rounds):
    """What a proof costs beyond its builds, and its copy beside `cp -a` and `rm -r`."""
    hosts, files = generate("mapping", HOSTS, scratch), generate("files", 50_000, scratch)
    migrated, copy = shutil.copytree(hosts, scratch / "migrated"), scratch / "copied"
    once([*MIGRATE, migrated])
    times = race(
        {
            "plain": ([*MIGRATE, hosts, "--dry-run"],),
            "proved": ([*MIGRATE, hosts, "--dry-run", "--verify", BUILD],),
            "builds": (["sh", "-c", f"cd {hosts} && {BUILD} && cd {migrated} && {BUILD}"],),
            "listed": ([*MIGRATE, files, "--dry-run", "--no-wire"],),
            "copied": ([*MIGRATE, files, "--dry-run", "--no-wire", "--verify", "true"],),
            "cp": (["sh", "-c", f"cp -a {files} {copy} && rm -r {copy}"],),
        },
        rounds,
    )
    plain, proved, builds, listed, copied, cp = (seconds for seconds, _ in times.values())
    pairs = {
        "A preview with the builder less its two builds, and a plain one": (proved - builds, plain),
        "The copy of 50,000 files, and `cp -a` with `rm -r`": (copied - listed, cp),
    }
    rows = [[name, f"{a:.2f}", f"{b:.2f}", f"{a / b:.2f}"] for name, (a, b) in pairs.items()]
    table(["Measure and baseline", "Seconds", "Baseline", "Ratio"], rows)


def other_shapes(scratch, rounds):
    verify = ["--dry-run", "--verify", BUILD]
    lossy = ["--dry-run", "--verify", f"sed s/+v/2*v/ build.py | {sys.executable} -"]
    blocked = ("unknown", "roles")
    variants = [(shape, ["--dry-run"], int(shape in blocked)) for shape in shapes.SHAPES]
    variants += [
        ("roles", ["--dry-run", "--client", "node[000001-000009]", "--server", "all"], 0),
        ("groups", ["--dry-run", "--per-host", "gpus"], 0),
        ("mapping", ["--dry-run", "--format", "markdown"], 0),
        ("mapping", ["--dry-run", "--snapshot", "values.txt"], 0),
        ("mapping", verify, 0),
        ("mapping", lossy, 1),
        ("files", verify, 0),
        ("files", ["--check"], 1),
        ("mapping", ["--check"], 1),
    ]
    rows = []
    for shape, options, status in variants:
        folders = [generate(shape, count, scratch) for count in SIZES]
        jobs = {folder: ([*MIGRATE, folder, *options], status) for folder in folders}
        words = options[:2] if "--verify" in options else options
        label = f"`{' '.join(words)}`"
        if options is lossy:
            label += ", every value doubled"
        rows.append([shape, label, *seconds_of(jobs, rounds)])
    rows += rule_rows(scratch, rounds)
    table(["Shape", "Options", *(f"Seconds at {count:,}" for count in SIZES)], rows)


def rule_rows(scratch, rounds):
    """After a `default` has folded: every host loses its values, or the cluster's folder moves."""
    checks, updates = {}, {}
    for count in SIZES:
        original = generate("default", count, scratch)
        lacking = scratch / f"lacking-{count}"
        shutil.copytree(original, lacking / "old")
        once([*MIGRATE, lacking])
        moved = shutil.copytree(lacking, scratch / f"moved-{count}")
        (moved / "old").rename(moved / "new")
        restore = partial(shutil.copy, lacking / ".resourcemap-baseline.json", moved)
        updates[count] = ([*MIGRATE, moved, "--update-baseline"], 0, restore)
        shutil.copy(original / "hosts.yaml", lacking / "old")
        checks[count] = ([*MIGRATE, lacking, "--check"], 1)
    return [
        ["default", "`--check`, every value missing", *seconds_of(checks, rounds)],
        ["default", "`--update-baseline` after a move", *seconds_of(updates, rounds)],
    ]


def seconds_of(jobs, rounds):
    return [f"{seconds:.2f}" for seconds, _ in race(jobs, rounds).values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="peers, check, builder, shapes (default: all)")
    parser.add_argument("--yq", default="yq", help="mikefarah's yq, version 4")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    compileall.compile_dir(Path(migrate.__file__).parent, quiet=1)  # as an installed copy is
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "peers": lambda: peers(Path(folder), options.yq, options.rounds),
            "check": lambda: check(Path(folder), options.rounds),
            "builder": lambda: builder(Path(folder), options.rounds),
            "shapes": lambda: other_shapes(Path(folder), max(options.rounds // 3, 1)),
        }
        for part in options.parts or parts:
            parts[part]()


if __name__ == "__main__":
    main()
