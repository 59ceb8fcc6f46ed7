"""Runs one program many times, each in a fork of this process. `warm.rs` describes the files."""

import atexit
import os
import resource
import signal
import sys

CodeType = type(compile("", "", "exec"))


def lines_of(path: str) -> "list[str]":
    if not os.path.exists(path):
        return []
    with open(path) as file:
        return file.read().splitlines()


def import_ahead(code: CodeType, folder: str) -> None:
    """Imports the program's libraries before forking, since importing numpy dominates a run."""
    for name in ("numpy", "matplotlib", "random", "typing", "collections", "dataclasses", "re"):
        is_own = any(os.path.exists(os.path.join(folder, name + end)) for end in ("", ".py"))
        if not is_own and any(used.split(".")[0] == name for used in code.co_names):
            try:
                __import__(name)
            except ImportError:
                pass


def become_run(stem: str, program: str, code: CodeType) -> None:
    """Runs the program in this fork as `python program` would, and never returns."""
    try:
        writing = os.O_WRONLY | os.O_CREAT
        for stream, (ending, mode) in enumerate([("in", os.O_RDONLY), ("out", writing), ("err", writing)]):
            os.dup2(os.open(f"{stem}.{ending}", mode), stream)
        sys.argv = [program, *lines_of(f"{stem}.args")]
        os.environ.update(line.split("=", 1) for line in lines_of(f"{stem}.env"))
        os.mkdir(stem)
        os.chdir(stem)
        os.environ["TMPDIR"] = os.getcwd()
        module = sys.modules["__main__"] = type(sys)("__main__")
        module.__file__ = program
        try:
            exec(code, module.__dict__)
        except (SystemExit, EOFError):
            # A final "Press Enter" prompt raises EOFError, but the board is already printed.
            pass
        # Python's normal shutdown is slower than most runs, so do only its visible steps.
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)
    finally:
        os._exit(1)


def main() -> None:
    program = sys.argv[1]
    runs, milliseconds, max_bytes = map(int, sys.argv[2:])
    with open(program, "rb") as file:
        code = compile(file.read(), program, "exec")
    sys.path[0] = os.path.dirname(program)
    import_ahead(code, sys.path[0])
    sys.stdout.flush()
    for run in range(runs):
        child = os.fork()
        if child == 0:
            signal.setitimer(signal.ITIMER_REAL, milliseconds / 1000)
            resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes))
            become_run(str(run), program, code)
        _, status = os.waitpid(child, 0)
        if os.WIFSIGNALED(status):
            return
        if status == 0:
            open(f"{run}.done", "w").close()


main()
