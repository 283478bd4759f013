"""What the tools return. Other programs depend on these fields: add to them, and never rename or remove one.

A client may send what it reads to an online model, so secrets are masked in everything, even in a typed memory.
"""

from dataclasses import dataclass
from datetime import date, datetime

from desktop_agent.language.secrets import mask
from desktop_agent.records import Hit, Memory, Role


@dataclass(frozen=True)
class _Item:
    id: int
    kind: str
    text: str
    said_at: datetime
    past: bool
    stale: bool
    event_date: date | None


@dataclass(frozen=True)
class Remembered(_Item):
    expires_at: datetime | None
    source: str | None


@dataclass(frozen=True)
class Found(_Item):
    score: float
    role: Role | None
    name: str | None
    file: str | None
    page: int | None
    part: str | None


@dataclass(frozen=True)
class Results:
    results: list[Found]


@dataclass(frozen=True)
class Recalled:
    profile: list[Remembered]
    results: list[Found]


@dataclass(frozen=True)
class Memories:
    memories: list[Remembered]
    total: int


@dataclass(frozen=True)
class Note:
    note: Remembered | None


def remembered(memory: Memory) -> Remembered:
    return Remembered(
        id=memory.id,
        kind=memory.kind,
        text=mask(memory.text),
        said_at=memory.said_at,
        past=memory.status == "past",
        stale=memory.stale,
        event_date=memory.event_date,
        expires_at=memory.expires_at,
        source=memory.origin or None,
    )


def found(hit: Hit) -> Found:
    return Found(
        id=hit.id,
        kind=hit.kind,
        text=mask(hit.text),
        said_at=hit.said_at,
        past=hit.past,
        stale=hit.stale,
        event_date=hit.event_date,
        score=round(hit.score, 3),
        role=hit.role,
        name=hit.name,
        file=hit.file,
        page=hit.page,
        part=hit.part,
    )
