"""Fails unless each asset has its pinned checksum. `spacy project assets` only warns."""

import sys
from pathlib import Path

import typer
from weasel.util import get_checksum, load_project_config, parse_config_overrides

app = typer.Typer(add_completion=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def verify_assets(context: typer.Context) -> None:
    """Check the assets of the project in the working directory. Takes `--vars.NAME VALUE`."""
    config = load_project_config(Path(), overrides=parse_config_overrides(context.args))
    errors = []
    for asset in config["assets"]:
        path, expected = Path(asset["dest"]), asset["checksum"]
        if not path.is_file():
            errors.append(f"{path} is missing. Download it from {asset['url']}")
        elif (actual := get_checksum(path)) != expected:
            errors.append(f"Expected {path} to have the MD5 checksum {expected}, got {actual}.")
    if errors:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    app()
