"""What a cell writes goes to the server as it comes, and to a file that the next cell can read."""

import codecs
import contextlib
import os
import select
import threading

PIECE_BYTES = 65536
KEPT_FILES = 60


class Output:
    """One of a cell's outputs. What is written between cells, or past the limit, is dropped."""

    def __init__(self, channel, name):
        self._channel = channel
        self._name = name
        self._lock = threading.RLock()
        self._room = 0

    def begin(self, cell):
        with self._lock:
            self._cell = cell
            self._room = cell["output_bytes"]
            self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def end(self):
        with self._lock:
            self._room = 0

    def write(self, data):
        with self._lock:
            kept = data[: self._room]
            if not kept:
                return
            self._room -= len(kept)
            self._save(kept)
            for start in range(0, len(kept), PIECE_BYTES):
                self._send(self._decoder.decode(kept[start : start + PIECE_BYTES]))
            if self._room == 0:
                self._send("\n[the rest was dropped: limits.exec_output_bytes]")

    def _send(self, text):
        self._channel.send(type="output", cell=self._cell["id"], stream=self._name, text=text)

    def _save(self, data):
        folder = self._cell["output_folder"]
        with contextlib.suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            with open(f"{folder}/{self._cell['id']}.{self._name}", "ab") as file:
                file.write(data)


class PipedOutput(Output):
    """Takes over a file descriptor, so that it also gets what C code and other programs write there."""

    def __init__(self, channel, name, descriptor):
        super().__init__(channel, name)
        self._pipe, self._inlet = os.pipe()
        self._descriptor = descriptor
        os.set_blocking(self._pipe, False)
        threading.Thread(target=self._follow, daemon=True).start()

    def begin(self, cell):
        # Each time, since the last cell may have closed or redirected it.
        os.dup2(self._inlet, self._descriptor)
        super().begin(cell)

    def end(self):
        self.drain()
        super().end()

    def drain(self):
        with self._lock, contextlib.suppress(BlockingIOError):
            self.write(os.read(self._pipe, PIECE_BYTES))

    def _follow(self):
        while True:
            select.select([self._pipe], [], [])
            self.drain()


def forget_old_files(folder):
    with contextlib.suppress(OSError):
        for name in sorted(os.listdir(folder))[:-KEPT_FILES]:
            os.remove(f"{folder}/{name}")
