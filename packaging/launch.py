"""Set Desktop Agent up in `.venv` and run it.

    python packaging/launch.py [ARGS...]          runs `desktop-agent ARGS...`
    python packaging/launch.py --test [ARGS...]   runs every check, and `pytest ARGS...`

This file keeps to syntax that any Python can read, so that an old one gets a message instead of a traceback.
"""

import sys

if __name__ == "__main__":
    # The upper limit is that of the pinned PyTorch and SciPy, which have no wheels for a later Python.
    if not (3, 11) <= tuple(sys.version_info[:2]) <= (3, 14):
        sys.exit(
            "Desktop Agent needs a Python from 3.11 to 3.14, and this is " + sys.version.split()[0] + ". "
            "Install one from https://www.python.org/downloads/ and run this command with it."
        )

    from launcher import main

    sys.exit(main(sys.argv[1:]))
