"""Find the tables that only white space marks out, as in a bank statement or a receipt."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from desktop_agent.documents.blocks import Block
from desktop_agent.documents.layout import cells, prose
from desktop_agent.documents.layout.cells import Row
from desktop_agent.documents.layout.lines import Line, is_number

Phrases = list[Line]
"""The parts of one line."""


def blocks(lines: Sequence[Line], body_size: float) -> list[Block]:
    """The tables among these lines, and the paragraphs around them."""
    split = [line.phrases() for line in lines]
    found: list[Block] = []
    done = 0
    for start, stop in _runs(split):
        if rows := _rows(split[start:stop]):
            found += [*prose.paragraphs(lines[done:start], body_size), *cells.blocks(rows, ruled=False)]
            done = stop
    return [*found, *prose.paragraphs(lines[done:], body_size)]


def _runs(lines: Sequence[Phrases]) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(lines):
        stop, full = start + 1, [start]
        while len(lines[start]) > 1 and stop < len(lines) and _belongs(lines, stop, full):
            if len(lines[stop]) > 1:
                full.append(stop)
            stop += 1
        last = full[-1] + 1
        if len(full) > 1:
            # The last row's cells may wrap too.
            while last < stop and _pitch(lines, last) < 1.5 and not lines[last][0].overlaps(lines[full[-1]][0]):
                last += 1
            yield start, last
        start = last


def _pitch(lines: Sequence[Phrases], at: int) -> float:
    return (lines[at][0].base - lines[at - 1][0].base) / lines[at][0].size


def _belongs(lines: Sequence[Phrases], at: int, full: Sequence[int]) -> bool:
    line, above, pitch = lines[at], lines[full[-1]], _pitch(lines, at)
    if len(line) == 1:
        return pitch < 2.6 and at - full[-1] <= 8 and not _spans(line, above)
    if _spans(line, above) or _spans(above, line):
        return pitch < 1.9
    # After a gap, a row of names with other columns starts another table.
    if pitch > 1.9 and len(line) > len(above) and len(full) > 1 and cells.is_names([part.text for part in line]):
        return False
    return pitch < 3.2


def _spans(line: Phrases, other: Phrases) -> bool:
    return any(sum(map(part.overlaps, other)) > 1 for part in line)


def _rows(lines: Sequence[Phrases]) -> list[Row]:
    columns = _columns(lines)
    placed = [[(part, _under(part, columns)) for part in line] for line in lines]
    if sum(len(under) > 1 for line in placed[1:] for _, under in line) > sum(map(len, lines[1:])) / 5:
        return []
    rows = [_row(line, columns, is_top=at == 0) for at, line in enumerate(placed)]
    return _unwrapped(_with_names_over_their_columns(rows), [_pitch(lines, at) for at in range(1, len(lines))])


def _columns(lines: Sequence[Phrases]) -> list[tuple[float, float]]:
    """The fullest lines set the columns, and the others widen them or add to them."""
    columns: list[tuple[float, float]] = []
    for line in sorted(lines, key=len, reverse=True):
        for part in line:
            match _under(part, columns):
                case []:
                    columns.append((part.left, part.right))
                case [at]:
                    columns[at] = min(columns[at][0], part.left), max(columns[at][1], part.right)
    return sorted(columns)


def _under(part: Line, columns: Sequence[tuple[float, float]]) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if part.left < right and left < part.right]


def _row(line: Sequence[tuple[Line, list[int]]], columns: Sequence[tuple[float, float]], *, is_top: bool) -> Row:
    row = [""] * len(columns)
    for part, under in line:
        shares = dict.fromkeys(under if is_top else under[:1], part)
        if len(under) > 1:
            # Two cells may be no further apart than two words. A name over several columns has words between them.
            homes = [_under(Line([word]), columns) for word in part.words]
            if all(len(home) == 1 for home in homes):
                shares = {
                    at: Line(word for word, home in zip(part.words, homes, strict=True) if home == [at])
                    for at in {home[0] for home in homes}
                }
        for at, share in shares.items():
            row[at] = f"{row[at]} {share.text}".strip()
    return row


def _with_names_over_their_columns(rows: Sequence[Row]) -> list[Row]:
    """A name that is set to the left may not reach over numbers that are set to the right."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    for left, right in pairwise(columns):
        if left[0] and not any(left[1:]) and not right[0]:
            left[0], right[0] = "", left[0]
        elif right[0] and not any(right[1:]) and not left[0]:
            left[0], right[0] = right[0], ""
    return [list(row) for row in zip(*columns, strict=True)]


def _unwrapped(lines: Sequence[Row], pitches: Sequence[float]) -> list[Row]:
    spaced = max(pitches) > 1.3 * min(pitches)
    rows = [[lines[0]]]
    for line, pitch in zip(lines[1:], pitches, strict=True):
        if not _is_wrapped(rows[-1], line, close=pitch < 1.15 * min(pitches) and pitch < 1.6, spaced=spaced):
            rows.append([])
        rows[-1].append(line)
    return [cells.merged(row) for row in rows]


def _is_wrapped(above: Sequence[Row], line: Row, *, close: bool, spaced: bool) -> bool:
    if not close or cells.repeats_a_number(above, line):
        return False
    filled = [cell for cell in line if cell]
    if not any(map(is_number, filled)):
        return (not line[0] and len(filled) < sum(map(bool, cells.merged(above)))) or (
            all(cell[0].islower() for cell in filled) and (spaced or not all(line))
        )
    # An amount may stand on the last line of its row.
    has_amount = any(is_number(cell) for row in above for cell in row[1:])
    return not line[0] and not has_amount and is_number(above[0][0])
