"""A real Dask scheduler and worker processes, on the loopback address alone."""

import contextlib
import socket
import subprocess
import sys
import tempfile

from distributed import Client


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class LocalDask(contextlib.ExitStack):
    def __init__(self, workers):
        super().__init__()
        # Workers run in an empty folder, so that they cannot import the caller's files.
        self._folder = self.enter_context(tempfile.TemporaryDirectory())
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._start("scheduler", "--port", str(port))
        self.workers = [self.add_worker() for _ in range(workers)]
        self.client = Client(self.address, timeout=60, set_as_default=False)
        self.callback(self.client.close)
        if workers:
            self.client.wait_for_workers(workers, timeout=60)

    def add_worker(self):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny")

    def _start(self, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *local],
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process
