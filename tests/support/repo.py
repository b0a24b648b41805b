"""A scratch repository, and running the migrator on it."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from migrate import cli

PROJECT = Path(__file__).resolve().parents[2]
PATHS = {
    "resources": "src/configs/resources.yaml",
    "hosts": "src/configs/hosts.yaml",
    "build": "src/xcecommon/build.py",
    "schema": "schemas/controller.capnp",
    "baseline": ".resourcemap-baseline.json",
}
HOSTS = """\
hosts:
  - name: node01
    resources:
      slots: 8
  - name: node02
    resources:
      slots: 8
  - name: node03
"""
RESOURCES = """\
resources:
  - name: slots
    type: Numeric
  - name: gpus
    type: Numeric
    resourcemap:
      - value: 4
        location: [node01]
      - value: 2
        location: [node03]
"""
GAINS = {"node01": {"gpus": 4}, "node03": {"gpus": 2}}
MIGRATE = [sys.executable, "-m", "migrate"]
BUILD = f"{shlex.quote(sys.executable)} src/xcecommon/build.py cluster.bin"
# A test must not depend on the developer's git settings, nor on a hook's environment.
GIT_ENV = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Result(NamedTuple):
    code: int
    out: str
    err: str

    def says(self, text):
        """Whatever the line wrapping."""
        return " ".join(text.split()) in " ".join((self.out + self.err).split())


class Repo:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.offered_code = ""  # the last one that a run offered for --approve

    def path(self, name):
        return self.root / PATHS.get(name, name)

    def write(self, files=(), **named):
        for name, content in {**dict(files), **named}.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new, 1)})

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in paths
            if not {".git", "__pycache__", "out"} & set(path.relative_to(self.root).parts)
        }

    def copy(self, to):
        shutil.copytree(self.root, to, symlinks=True)
        return Repo(to)

    def run(self, arguments="", code=0):
        """In this process, which is quick."""
        out, err = (io.TextIOWrapper(io.BytesIO()) for _ in range(2))
        words = shlex.split(arguments) if isinstance(arguments, str) else arguments
        with chdir(self.root), redirect_stdout(out), redirect_stderr(err):
            status = cli.run("python -m migrate", words)
        result = Result(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
        if offer := re.search(r"--approve\s+([0-9a-f]{6,})", result.out + result.err):
            self.offered_code = offer[1]
        assert code in (None, status), result.out + result.err
        assert "[internal]" not in result.err, result.err
        return result

    def look(self, arguments="", code=0):
        """Run something that must change nothing."""
        before = self.files()
        result = self.run(arguments, code)
        assert self.files() == before
        return result

    def spawn(self, *arguments, command=MIGRATE, **options):
        """In a process of its own."""
        done = subprocess.run(
            [*command, *arguments], cwd=self.root, capture_output=True, timeout=120, **options
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def git(self, *arguments, **options):
        subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=GIT_ENV,
            check=True,
            capture_output=True,
            **options,
        )

    def commit(self):
        self.git("init")
        self.git("add", "-A")
        self.git("-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-m", "a")
        return self

    def apply(self, patch, tool="git"):
        if patch and tool == "git":
            self.git("apply", "-", input=patch.encode())
        elif patch:
            command = ["patch", "-p1", "--batch", "--binary"]
            subprocess.run(
                command, cwd=self.root, input=patch.encode(), check=True, capture_output=True
            )
        return self


def copy_example(root):
    shutil.copytree(PROJECT / "tests/example", root, ignore=shutil.ignore_patterns("__pycache__"))
    return Repo(root).write(schema=(PROJECT / "schemas/controller.capnp").read_bytes())
