import os
import sys

# `python -m` puts the current folder first on the path, and that is usually the repository:
# its own `json.py` or `capnp/` must not be imported.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from migrate.cli import main

main()
