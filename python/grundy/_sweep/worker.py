"""The program of a worker process: a line of JSON in for each game, and its record out."""

import json
import os
import queue
import signal
import sys
import threading
import time

from .records import analyse, failure


def serve(parent: int) -> None:
    # Ctrl-C reaches every process of the terminal, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_until_closed, args=[requests], daemon=True).start()
    if os.name == "posix":
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    while True:
        job, (seconds, memory, threads), folder = json.loads(requests.get())
        try:
            os.chdir(folder)
            record = analyse(job, (seconds, memory, threads))
        except Exception as error:
            record = failure(job, error)
        print(json.dumps(record), flush=True)


def _read_until_closed(requests: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent ends, however it ends. That is seen in the middle of a game too."""
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
        for line in pipe:
            requests.put(line)
    os._exit(0)


def _end_with(parent: int) -> None:
    """A fork of the parent may outlive it, and keep the pipe open."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)
