"""The command `spacy-turkish-ner`."""

import io
import signal
import sys

import typer

from ..errors import InputError
from . import vectors
from .convert import convert_corpus
from .cross_validate import cross_validate
from .distill import fill_annotations, label_texts, train_teacher
from .evaluate import calibrate_model, evaluate_model, score_prediction_file
from .finetune import finetune_model
from .tag import tag_texts

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("tag")(tag_texts)
app.command("finetune")(finetune_model)
app.command("evaluate")(evaluate_model)
app.command("score")(score_prediction_file)
app.command("convert")(convert_corpus)
app.command("calibrate")(calibrate_model)
app.command("teacher")(train_teacher)
app.command("label")(label_texts)
app.command("fill")(fill_annotations)
app.command(
    "cross-validate", context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)(cross_validate)
app.add_typer(vectors.app, name="vectors")


def main() -> None:
    """Run the command that `sys.argv` names, and print input errors without a traceback."""
    # Exit by an exception, so that partial output is removed. `nohup` stays in effect.
    for signal_number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(signal_number) == signal.SIG_DFL:
            signal.signal(signal_number, lambda number, _: sys.exit(128 + number))
    # Redirected streams default to the ANSI code page on Windows.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="spacy-turkish-ner")
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"
        )
