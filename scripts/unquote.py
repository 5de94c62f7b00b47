"""Runs Python with the given arguments, after removing the double quotes around each.

On Windows, weasel splits a command at unquoted spaces but keeps the quotes in the arguments.
"""

import subprocess
import sys

if __name__ == "__main__":
    arguments = [argument.strip('"') for argument in sys.argv[1:]]
    sys.exit(subprocess.run([sys.executable, *arguments]).returncode)
