"""Builds the wheel tr_ner_social with `spacy package`, offline."""

import subprocess
import sys
import tempfile
from pathlib import Path

import typer
from spacy.cli.package import package

from spacy_turkish_ner.pipeline.loading import BUNDLED, load_pipeline
from spacy_turkish_ner.pipeline.storage import SPACY_VERSIONS


def package_model(model: str, version: str, output_directory: Path) -> None:
    """Write a wheel of MODEL, which is a pipeline's directory or `bundled`."""
    nlp = load_pipeline(model)
    nlp.meta.update(
        description="Named entities in Turkish social media", spacy_version=SPACY_VERSIONS
    )
    if model == BUNDLED:
        nlp.meta["license"] = "MIT"
    with tempfile.TemporaryDirectory() as directory:
        model_directory = Path(directory, "model")
        nlp.to_disk(model_directory)
        # spaCy puts the language code before the name.
        package(
            model_directory, Path(directory), name="ner_social", version=version, create_sdist=False
        )
        # spaCy's own build step would download setuptools.
        pip_wheel = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation"]
        source_directory = Path(directory, f"tr_ner_social-{version}")
        subprocess.run([*pip_wheel, "--wheel-dir", output_directory, source_directory], check=True)


if __name__ == "__main__":
    typer.run(package_model)
