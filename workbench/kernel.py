"""Runs a workbench's cells one after another, inside its sandbox. It needs only Python 3.9's standard library.

Nothing here is trusted: a cell can change all of it. The server enforces every limit and rule again.
"""

import ast
import contextlib
import importlib
import linecache
import os
import signal
import site
import subprocess
import sys
import threading
import traceback
import types

from .channel import Channel
from .helpers import helpers_for
from .output import Output, PipedOutput, forget_old_files

ERROR_CHARS = 2000


class Kernel:
    def __init__(self):
        # A group of its own, so that an interrupt also reaches the programs that a cell started.
        os.setpgid(0, 0)
        signal.signal(signal.SIGINT, self._interrupt)
        self._channel = Channel(on_interrupt=lambda: os.killpg(0, signal.SIGINT))
        self._stdout = PipedOutput(self._channel, "stdout", 1)
        self._stderr = PipedOutput(self._channel, "stderr", 2)
        self._results = Output(self._channel, "results")
        self._home = os.getcwd()
        self._environment = dict(os.environ)
        self._count = 0
        # As __main__, so that pickle and dataclasses find what cells define.
        self._module = sys.modules["__main__"] = types.ModuleType("__main__")
        vars(self._module).update(helpers_for(self._channel))
        # The working folder comes last: a stray json.py there must not break the kernel.
        sys.path[:] = [site.getusersitepackages(), *sys.path, ""]

    def serve(self):
        self._channel.send(type="ready")
        while True:
            self._run(self._channel.cells.get())

    def _interrupt(self, *_):
        if self._channel.cell:
            raise KeyboardInterrupt

    def _run(self, cell):
        outputs = (self._stdout, self._stderr, self._results)
        forget_old_files(cell["output_folder"])
        for output in outputs:
            output.begin(cell)
        threads = set(threading.enumerate())
        error = self._attempt(cell)
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        for output in outputs:
            output.end()
        left_threads = not threads.issuperset(threading.enumerate())
        self._channel.send(type="done", cell=cell["id"], error=error[:ERROR_CHARS], left_threads=left_threads)

    def _attempt(self, cell):
        """Returns what went wrong, or "" if nothing did."""
        try:
            self._channel.cell = cell
            try:
                return self._bash(cell["code"]) if cell["language"] == "bash" else self._python(cell["code"])
            finally:
                self._channel.cell = None
        except SystemExit as stop:
            return f"SystemExit: {stop.code}" if stop.code else ""
        except BaseException as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_code.co_filename in (__file__, ast.__file__):
                frames = frames.tb_next
            self._stderr.drain()
            self._stderr.write(_encoded("".join(traceback.format_exception(type(error), error, frames))))
            return traceback.format_exception_only(type(error), error)[-1].strip()

    def _python(self, code):
        """As in a notebook, the value of a last expression is the result."""
        self._count += 1
        name = f"<cell {self._count}>"
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        importlib.invalidate_caches()
        tree = ast.parse(code, name)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, name, "exec"), vars(self._module))
        value = last and eval(compile(ast.Expression(last.value), name, "eval"), vars(self._module))
        if value is not None:
            self._results.write(_encoded(repr(value)))
        return ""

    def _bash(self, command):
        # Through its input, since Linux limits the length of an argument.
        shell = subprocess.Popen(
            ["bash", "-c", 'eval "$(cat)"'],
            stdin=subprocess.PIPE,
            cwd=self._home,
            env=self._environment,
            start_new_session=True,
        )
        try:
            shell.communicate(_encoded(command))
        except KeyboardInterrupt:
            os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
        return f"The command exited with status {shell.returncode}." if shell.returncode else ""


def _encoded(text):
    return text.encode(errors="replace")
