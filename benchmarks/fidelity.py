"""fidelity.py FOLDER: append a hosts section to each YAML file there, migrate, and compare bytes.

Each file must be one document whose top level is a block mapping with no `hosts` key.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

HOSTS = b"hosts:\n  - name: node01\n    resources:\n      slots: 8\n"
GAINED = b"      gpus: 4\n"
RESOURCES = "- name: gpus\n  resourcemap: [{value: 4, location: [node01]}]\n"


def is_untouched(data):
    ending = b"\r\n" if b"\r\n" in data else b"\n"
    with tempfile.TemporaryDirectory() as folder:
        hosts = Path(folder, "hosts.yaml")
        hosts.write_bytes(data + HOSTS.replace(b"\n", ending))
        Path(folder, "resources.yaml").write_text(RESOURCES)
        subprocess.run([sys.executable, "-m", "migrate", folder], stdout=subprocess.DEVNULL)
        return hosts.read_bytes() == data + (HOSTS + GAINED).replace(b"\n", ending)


files = sorted(Path(sys.argv[1]).iterdir())
failed = [file.name for file in files if not is_untouched(file.read_bytes())]
print(
    *failed,
    f"{len(files) - len(failed)} of {len(files)} gained one line and nothing else",
    sep="\n",
)
