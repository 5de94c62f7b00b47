"""Runs `spacy-turkish-ner vectors` unless its arguments and input files are unchanged."""

import json
import subprocess
import sys
from pathlib import Path

import typer

from spacy_turkish_ner.io.output import stage_output_directory

FINGERPRINT_FILE = "inputs.json"

app = typer.Typer(add_completion=False)


@app.command(context_settings={"ignore_unknown_options": True})
def update_vectors(output_directory: Path, arguments: list[str]) -> None:
    """Write OUTPUT_DIRECTORY with `spacy-turkish-ner vectors ARGUMENTS` if it is out of date."""
    # The first argument is the subcommand. Any other that exists is an input.
    paths = [Path(argument) for argument in arguments[1:]]
    file_versions = {
        str(file): [file.stat().st_size, file.stat().st_mtime_ns]
        for path in paths
        for file in (path, *path.rglob("*"))
        if file.is_file()
    }
    fingerprint = json.dumps([arguments, file_versions], sort_keys=True)
    fingerprint_path = output_directory / FINGERPRINT_FILE
    if fingerprint_path.exists() and fingerprint_path.read_text() == fingerprint:
        print(f"{output_directory} is up to date.")
        return
    # Under one command name, the output of `load` may replace that of `train`.
    with stage_output_directory(
        output_directory, command="vectors (project.yml)", inputs=paths
    ) as directory:
        command = ["-m", "spacy_turkish_ner", "vectors", *arguments, "-o", str(directory)]
        if exit_code := subprocess.run([sys.executable, *command]).returncode:
            raise typer.Exit(exit_code)
        (directory / FINGERPRINT_FILE).write_text(fingerprint)


if __name__ == "__main__":
    app()
