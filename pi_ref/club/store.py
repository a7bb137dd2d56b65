"""The ledger on the disk: an SQLite file, and a twin that is written after it.

SQLite makes each change whole or not at all, but does not notice a byte that has gone bad. So each row
has a checksum, and a file that fails any is replaced from its twin.
"""

import os
import sqlite3
import zlib
from collections import deque
from contextlib import closing, suppress
from filecmp import cmp
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..storage import folder
from ..storage.writer import Writer
from .model import TABLES, ChangedRows, StoredRows

FILES = ("ledger.sqlite", "ledger-spare.sqlite")
JOB = "the ledger"  # one job writes both, in order
FORMAT = 1
BUSY = 2.0  # seconds to wait for a reader or the writer to let go


class Copy(NamedTuple):
    commits: int
    stored: StoredRows

    @property
    def size(self) -> int:
        return sum(map(len, self.stored.values()))


def read(place: Path) -> StoredRows | None:
    """For any user, beside a running box or not. None if there is no ledger. Raises ValueError."""
    copy = _sound_copy(place)
    return copy.stored if copy else None


def snapshot(place: Path) -> bytes | None:
    """The ledger as a file, for a backup. Raises ValueError."""
    copy = _sound_copy(place)
    return _as_file(copy) if copy else None


class Store:
    """For the folder's one writer. `add` is for the loop, which never waits for the disk."""

    def __init__(self, place: Path, writer: Writer) -> None:
        self._paths, self._writer = [place / name for name in FILES], writer
        self.copy = Copy(0, {table: {} for table in TABLES.values()})  # later only for the writing thread
        self._level: set[Path] = set()  # the files that hold just that
        self._unreadable: set[Path] = set()
        self._waiting: deque[ChangedRows] = deque()
        for path in filter(os.path.lexists, self._paths):
            try:
                self.copy = _read(path, "rw")
                self._level.add(path)
                writer.do(JOB, self._check_twin)
                break
            except ValueError as error:
                writer.put_aside(path, str(error))
                self._unreadable.add(path)
        writer.if_lost(JOB, self._write)

    def add(self, rows: ChangedRows) -> None:
        self._waiting.append(rows)
        self._writer.do(JOB, self._write)

    def _check_twin(self) -> None:
        first, twin = self._paths
        with suppress(ValueError, OSError):
            # Reading every row again would hold up the start, and as a rule the two are the same bytes.
            if (first in self._level and cmp(first, twin, shallow=False)) or _read(twin, "rw") == self.copy:
                self._level.add(twin)
        if len(self._level) < len(FILES):
            self._write()

    def _write(self) -> None:
        changed: StoredRows = {table: {} for table in TABLES.values()}
        while self._waiting:
            for (table, id_), row in self._waiting.popleft().items():
                changed[table][id_] = self.copy.stored[table][id_] = msgspec.json.encode(row)
        before, self.copy = self.copy.commits, Copy(self.copy.commits + 1, self.copy.stored)
        # Should this fail, no file is level, and the next attempt writes them whole.
        level, self._level = self._level, set()
        for path in self._paths if self.copy.size else ():
            if path in self._unreadable:
                folder.set_aside(path)  # here too, or it would be written over if that had failed
                self._unreadable.remove(path)
            if not (path in level and _update(path, before, self.copy, changed)):
                _replace(path, _as_file(self.copy))
            self._level.add(path)


def _connect(path: Path, mode: str) -> closing[sqlite3.Connection]:
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", BUSY, uri=True)
    database.text_factory = bytes
    return closing(database)


def _sound_copy(place: Path) -> Copy | None:
    problem = None
    for path in (place / name for name in FILES if (place / name).exists()):
        try:
            return _read(path, "ro")
        except ValueError as error:
            problem = problem or ValueError(f"{path} cannot be read ({error})")
    if problem:
        raise problem
    return None


def _read(path: Path, mode: str) -> Copy:
    """Only in mode `rw` can SQLite roll back a write that a power cut left half done."""
    if not os.path.isfile(path):  # noqa: PTH113  (never raises)
        raise ValueError("it is not a file")
    try:
        with _connect(path, mode) as database:
            database.execute("BEGIN")
            ((found, commits, size),) = database.execute("SELECT format, commits, size FROM about")
            if found != FORMAT:
                raise ValueError(f"format {found} is unknown; was it written by a newer pi-ref?")
            copy = Copy(int(commits), {table: _sound_rows(database, table) for table in TABLES.values()})
    except (sqlite3.Error, TypeError) as error:
        raise ValueError(str(error)) from None
    if copy.size != size:
        raise ValueError("it is damaged")
    return copy


def _sound_rows(database: sqlite3.Connection, table: str) -> dict[int, bytes]:
    rows = database.execute(f"SELECT id, json, crc FROM {table}")
    return {id_: text for id_, text, crc in rows if crc == zlib.crc32(text, id_)}


def _insert(database: sqlite3.Connection, stored: StoredRows) -> None:
    for table, rows in stored.items():
        values = ((id_, text.decode(), zlib.crc32(text, id_)) for id_, text in rows.items())
        database.executemany(f"REPLACE INTO {table} VALUES (?, ?, ?)", values)


def _update(path: Path, before: int, copy: Copy, changed: StoredRows) -> bool:
    """False if the file must be written whole: someone has removed, damaged, locked or replaced it."""
    try:
        with _connect(path, "rw") as database, database:
            database.execute("PRAGMA synchronous = EXTRA")  # or a power cut could take back the last commit
            about = "UPDATE about SET commits = ?, size = ? WHERE commits = ?"
            if not database.execute(about, (copy.commits, copy.size, before)).rowcount:
                return False
            _insert(database, changed)
    except sqlite3.Error:
        return False
    return True


def _as_file(copy: Copy) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE about (format INTEGER, commits INTEGER, size INTEGER)")
        database.execute("INSERT INTO about VALUES (?, ?, ?)", (FORMAT, copy.commits, copy.size))
        for table in TABLES.values():
            database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, json TEXT, crc INTEGER)")
        _insert(database, copy.stored)
        database.commit()
        return database.serialize()


def _replace(path: Path, content: bytes) -> None:
    leftover = path.with_name(f"{path.name}-journal")
    if leftover.exists():  # SQLite would roll it back into the new file, and the old one is torn without it
        folder.remove_file(path)
        folder.remove_file(leftover)
    folder.replace_file(path, content)
