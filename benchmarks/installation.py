"""A plain install in a new virtual environment: its size, its start-up time and its memory."""

import os
import subprocess
import tempfile
import venv
from pathlib import Path

import typer
from scaling import measure_command, measure_stream
from speed import WARM_UP_TEXT

ROOT = Path(__file__).parent.parent


def measure_installation(data_directory: Path) -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as directory:
        venv.create(directory, with_pip=True)
        python = str(Path(directory, "bin/python"))
        subprocess.run([python, "-m", "pip", "install", "--quiet", ROOT], check=True)
        files = [path for path in Path(directory).rglob("*") if not path.is_symlink()]
        has_torch = any(
            path.name == "torch" and path.parent.name == "site-packages" for path in files
        )
        size = sum(path.stat().st_size for path in files if path.is_file())
        print(f"The environment takes {size / 1e6:.0f} MB. torch is installed: {has_torch}")
        for run in ("first run", "second run", "third run"):
            print(f"tag, one text, {run}: {measure_command('tag', WARM_UP_TEXT, python=python)}")
        measure_stream(data_directory, python)


if __name__ == "__main__":
    typer.run(measure_installation)
