import os
import sys

# `python -m` puts the current folder first on the path, and that is usually the repository:
# its own `json.py` or `capnp/` must not be imported.
try:
    if sys.path[0] == os.getcwd():
        del sys.path[0]
except FileNotFoundError:  # the current folder was removed, and so is not on the path
    pass

from migrate.cli import main

main()
