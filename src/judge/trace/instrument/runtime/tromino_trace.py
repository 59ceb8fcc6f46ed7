"""Logs what a traced function does. `log.rs` describes the settings and the log format."""

import os
import sys

request = [int(word) for word in os.environ.get("TROMINO_TRACE", "0 " * 16).split()]
is_eager, max_depth, max_events, max_tries = request[:4]
base, diverted_side, scanned_side, is_moving, *new_mark = request[4:10]
edits = [edit for edit in request[10:16] if edit >= 0]
new_arguments = dict(zip(request[16::2], request[17::2]))

seen: "list[str]" = []
cursor = [0, 0]
log: "list[str]" = []
labels: "dict[str, int]" = {}
depth = 0
events = 0
test_count = 0
try_count = 0


def flush() -> None:
    sys.__stderr__.write("".join(log))
    sys.__stderr__.flush()
    log.clear()


def finish(record: str) -> None:
    log.append(f"\1{record}\n")
    flush()
    os._exit(0)


def note(letter: str, site: int = 0, number: "int | str" = 0) -> None:
    log.append(f"\1{letter}{site} {number}\n")
    if is_eager:
        flush()


def note_event(letter: str, site: int = 0, number: int = 0) -> None:
    global events
    events += 1
    if events > max_events:
        finish("L")
    note(letter, site, number)


def whole(value: object) -> "int | None":
    """Returns a whole number as an int, even if it is a float or a numpy type, or else None."""
    if type(value) is int:
        return value
    try:
        return int(value) if not isinstance(value, str) and int(value) == value else None
    except (TypeError, ValueError, OverflowError):
        return None


def is_pair(value: object) -> bool:
    return isinstance(value, (tuple, list)) and len(value) == 2 and None not in map(whole, value)


def replaced(old: object, index: int) -> object:
    """Returns parameter `index`'s new value. Its keys are 3 * index, or the next two if a pair."""
    if not is_pair(old):
        return new_arguments.get(3 * index, old)
    pair = [new_arguments.get(3 * index + 1 + place, old[place]) for place in (0, 1)]
    return old._make(pair) if hasattr(old, "_make") else type(old)(pair)


def function(traced: "Callable") -> "Callable":
    code = traced.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    defaults = dict(zip(reversed(names[: code.co_argcount]), reversed(traced.__defaults__ or ())))

    def logging(*arguments: object, **keywords: object) -> object:
        global depth
        given = {**defaults, **dict(zip(names, arguments)), **keywords}
        if depth == 0:
            # Discard the output, since a program may print its board after every step.
            sys.stdout = open(os.devnull, "w", encoding="utf-8")
            given.update([(name, replaced(given[name], index)) for index, name in enumerate(names) if name in given])
            positional = len(arguments)
            arguments = (*(given[name] for name in names[:positional]), *arguments[len(names):])
            keywords = {name: own for name, own in given.items() if name not in names[:positional]}
        for index, name in enumerate(names):
            argument = given.get(name)
            numbers = [None, *map(whole, argument)] if is_pair(argument) else [whole(argument)]
            for place, number in enumerate(numbers):
                if number is not None:
                    note("a", 3 * index + place, number)
        depth += 1
        if depth > max_depth:
            finish("D")
        note_event("e")
        try:
            result = traced(*arguments, **keywords)
        except Exception as error:
            finish(f"X{type(error).__name__}: {error}")
        note("l")
        depth -= 1
        if depth == 0:
            finish("F")
        return result

    return logging


def call(site: int) -> None:
    if depth > 0:
        note("k", site)


def test(site: int, condition: object, *names: str) -> bool:
    global test_count
    outcome = bool(condition)
    if test_count < max_events and not edits:
        test_count += 1
        frame = sys._getframe(1)
        own, others = frame.f_locals, frame.f_globals
        values = [whole(own[name] if name in own else others.get(name)) for name in names]
        note("t", site, " ".join(map(str, [int(outcome), *values])))
    return outcome


def tries(first: int, count: int) -> bool:
    """Whether any of the `count` edits from `first` is on. Also ends a run that loops for ever."""
    global try_count
    if depth == 0:
        return False
    try_count += 1
    if try_count > max_tries:
        finish("L")
    for edit in edits:
        if first <= edit < first + count:
            return True
    return False


def index_for(letter: str, site: int, index: object) -> object:
    number = whole(index)
    if depth == 0 or number is None:
        return index
    note(letter, site, number)
    # A float must still fail as an index, as it does when the program runs by itself.
    return base if base <= number < base + diverted_side and not isinstance(index, float) else index


def row(site: int, index: object) -> object:
    return index_for("r", site, index)


def col(site: int, index: object) -> object:
    return index_for("c", site, index)


def value(site: int, label: object) -> object:
    """Logs a written label. Non-numeric labels are numbered in order of first appearance."""
    if depth > 0:
        number = whole(label)
        note_event("v", site, labels.setdefault(repr(label), len(labels) + 1) if number is None else number)
    return label


def point_at(cell: int) -> None:
    cursor[:] = base + cell // scanned_side, base + cell % scanned_side


def scans() -> bool:
    if depth != 1 or len(seen) == scanned_side**2:
        return False
    point_at(len(seen))
    return True


def see(label: object) -> None:
    seen.append(repr(label))


def moves() -> bool:
    if depth != 1 or not seen:
        return False
    blank = seen[0 if seen[0] == seen[1] else 2]
    marks = [cell for cell, label in enumerate(seen) if label != blank]
    if len(marks) == 1:
        point_at(marks[0])
        note("m", *cursor)
    return len(marks) == 1 and bool(is_moving)


def mark(index: int) -> int:
    """Index 0 or 1 gives the cursor's row or column; 2 or 3 that of the mark's new cell."""
    return (cursor + new_mark)[index]
