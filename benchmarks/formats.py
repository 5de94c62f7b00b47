"""Times `tag` by file format and by job, as ratios to plain `tag` on a text file. Linux only.

Each measurement runs in a fresh process on one thread, from the loaded pipeline on. The posts
are repeated to reach each row count, with two new words in each so that caches keep missing.
"""

import resource
import tempfile
import time
from contextlib import chdir
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, Any

import typer
from speed import run_in_new_process, time_tag_run

REDACT = {"redacted_labels": ["personal"]}
# name: (input file, output file, further TagOptions). The first case is the baseline.
CASES: dict[str, tuple[str, str | None, dict[str, Any]]] = {
    "txt": ("posts.txt", "out.jsonl", {}),
    "csv": ("posts.csv", "out.jsonl", {}),
    "jsonl": ("posts.jsonl", "out.jsonl", {}),
    "xlsx": ("posts.xlsx", "out.jsonl", {}),
    "parquet": ("posts.parquet", "out.jsonl", {}),
    "xlsx-to-csv": ("posts.xlsx", "out.csv", {}),
    "xlsx-to-xlsx": ("posts.xlsx", "out.xlsx", {}),
    "parquet-to-parquet": ("posts.parquet", "out.parquet", {}),
    "processes": ("posts.txt", "out.jsonl", {"process_count": 2}),
    "redact-txt": ("posts.txt", "out.txt", REDACT),
    "redact-csv": ("posts.csv", "out.csv", REDACT),
    "redact-jsonl": ("posts.txt", "out.jsonl", REDACT | {"per_line": True}),
    "names": ("posts.txt", None, {"names_path": Path("names.csv")}),
}


def write_inputs(posts_path: Path, row_count: int, file_names: set[str]) -> None:
    """Write the same posts in each format. Tables get four more columns."""
    import pandas

    posts = posts_path.read_text("utf-8").splitlines()
    texts = [
        text if index < len(posts) else f"{text} yeni{index} söz{index:x}"
        for index, text in enumerate(islice(cycle(posts), row_count))
    ]
    frame = pandas.DataFrame({"text": texts})
    frame["id"] = [str(1767500000000000000 + index) for index in frame.index]
    frame["created_at"] = pandas.date_range("2024-01-01", periods=row_count, freq="min")
    frame["likes"], frame["lang"] = frame.index % 100, "tr"
    writers = {
        "posts.txt": lambda name: Path(name).write_text("\n".join(texts) + "\n", "utf-8"),
        "posts.csv": lambda name: frame.to_csv(name, index=False),
        "posts.jsonl": lambda name: frame.to_json(
            name, orient="records", lines=True, date_format="iso"
        ),
        "posts.parquet": frame.to_parquet,
        "posts.xlsx": lambda name: frame.to_excel(
            name,
            index=False,
            engine="xlsxwriter",
            engine_kwargs={"options": {"strings_to_formulas": False, "strings_to_urls": False}},
        ),
    }
    for file_name in file_names:
        writers[file_name](file_name)


def measure_case(name: str, use_cpu_time: bool) -> tuple[float, float]:
    """Return the seconds of one case and its peak memory in megabytes."""
    input_name, output_name, options = CASES[name]
    output_path = Path(output_name) if output_name else None
    clock = time.process_time if use_cpu_time else time.perf_counter
    seconds = time_tag_run(Path(input_name), output_path, options, clock)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def compare_formats(
    posts_path: Annotated[Path, typer.Argument(help="A text file with one post a line.")],
    case_names: Annotated[list[str] | None, typer.Argument(help=", ".join(CASES))] = None,
    row_counts: Annotated[list[int], typer.Option("--rows")] = [20_000, 200_000],  # noqa: B006
    use_cpu_time: Annotated[
        bool, typer.Option("--cpu-time", help="For a busy machine. Excludes worker processes.")
    ] = False,
) -> None:
    posts_path = posts_path.resolve()
    names = list(dict.fromkeys(["txt", *(case_names or CASES)]))
    print("| Case | Rows | Rows/s | Ratio | Peak MB |\n|---|--:|--:|--:|--:|")
    for row_count in row_counts:
        with tempfile.TemporaryDirectory() as directory, chdir(directory):
            run_in_new_process(write_inputs, posts_path, row_count, {CASES[n][0] for n in names})
            seconds = {}
            for name in names:
                seconds[name], megabytes = run_in_new_process(measure_case, name, use_cpu_time)
                print(
                    f"| {name} | {row_count:,} | {row_count / seconds[name]:,.0f} "
                    f"| {seconds['txt'] / seconds[name]:.2f} | {megabytes:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    typer.run(compare_formats)
