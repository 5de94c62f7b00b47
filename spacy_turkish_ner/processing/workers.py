"""Applies a function to batches in worker processes, and fails if a worker dies.

The pools of the standard library share one result pipe, so they wait forever if a worker is
killed while it writes. Here each worker has its own pipe, which closes when the worker ends.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _serve_batches(function: Callable[[Any], Any], connection: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    gc.freeze()  # A collection would otherwise touch, and so copy, every inherited page.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        try:
            batch = connection.recv()
        except (EOFError, OSError):  # The parent has ended.
            return
        try:
            response = function(batch)
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            response = error
        connection.send(response)


@contextmanager
def _detect_exit(worker: multiprocessing.Process) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        worker.join()
        raise ChildProcessError(
            f"A worker process ended with exit code {worker.exitcode} before its batch was done. "
            "If memory ran out, lower --processes."
        ) from error


def map_in_processes(
    function: Callable[[Batch], Result], batches: Iterable[Batch], process_count: int
) -> Generator[Result, None, None]:
    """Apply a function to each batch. At most two batches for each worker are held in memory.

    function (Callable[[Batch], Result]): The function. It must be picklable unless processes fork.
    batches (Iterable[Batch]): The arguments.
    process_count (int): The number of workers. With 1, the calling process does the work.
    YIELDS (Result): The results, in the order of `batches`.
    """
    if process_count == 1:
        yield from map(function, batches)
        return
    workers: dict[Any, multiprocessing.Process] = {}
    try:
        for _ in range(process_count):
            connection, worker_connection = multiprocessing.Pipe()
            worker = multiprocessing.Process(
                target=_serve_batches, args=(function, worker_connection), daemon=True
            )
            worker.start()
            workers[connection] = worker
            worker_connection.close()
        yield from _dispatch_batches(workers, batches)
    finally:
        for connection, worker in workers.items():
            worker.kill()
            worker.join()
            connection.close()


def _dispatch_batches(
    workers: dict[Any, multiprocessing.Process], batches: Iterable[Any]
) -> Iterator[Any]:
    # The next message is read and pickled in advance, so that an idle worker gets it at once.
    messages = map(pickle.dumps, batches)
    next_message = next(messages, None)
    batch_indices: dict[Any, int] = {}
    responses: dict[int, bytes] = {}
    sent_count = yielded_count = 0
    while next_message is not None or yielded_count < sent_count:
        idle_connections = workers.keys() - batch_indices.keys()
        if next_message and idle_connections and sent_count - yielded_count < 2 * len(workers):
            connection = idle_connections.pop()
            with _detect_exit(workers[connection]):
                connection.send_bytes(next_message)
            batch_indices[connection] = sent_count
            sent_count += 1
            next_message = next(messages, None)
        elif yielded_count in responses:
            result = pickle.loads(responses.pop(yielded_count))
            if isinstance(result, Exception):
                raise result
            yielded_count += 1
            yield result
        else:
            # An idle worker's connection is ready only if the worker has ended.
            ready_connections: list[Any] = wait(list(workers))
            for connection in ready_connections:
                with _detect_exit(workers[connection]):
                    response = connection.recv_bytes()
                responses[batch_indices.pop(connection)] = response
