import os
import select
import subprocess
import sys

import pytest

from spacy_turkish_ner.processing.workers import map_in_processes


def test_map_in_processes_keeps_order_if_batches_finish_out_of_order():
    commands = ["sleep 0.2; exit 1", "exit 2", "exit 3", "exit 4", "exit 5"]
    results = map_in_processes(subprocess.getstatusoutput, commands, 2)
    assert [status for status, _ in results] == [1, 2, 3, 4, 5]


def test_map_in_processes_raises_exception_of_worker():
    with pytest.raises(ValueError, match="'x'"):
        list(map_in_processes(int, ["1", "x"], 2))


def test_map_in_processes_raises_if_worker_dies():
    with pytest.raises(ChildProcessError, match="exit code 9"):
        list(map_in_processes(os._exit, [9], 2))


@pytest.mark.skipif(os.name != "posix", reason="needs select on a pipe")
def test_busy_workers_exit_if_parent_is_killed():
    program = """
import time
from spacy_turkish_ner.processing.workers import map_in_processes
for _ in map_in_processes(time.sleep, [0, 60, 60], 2):
    print(end="x", flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.read(1) == b"x"
        parent.kill()
        # The workers inherit the pipe, so it reaches its end only when they have all exited.
        assert select.select([parent.stdout], [], [], 20)[0]
        assert parent.stdout.read() == b""
