"""The largest league: how soon its table is worked out, and whether reading it delays the horn."""

import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import msgspec

from pi_ref.club import games, past, store
from pi_ref.club.ledger import Ledger
from pi_ref.club.model import Result
from pi_ref.club.organiser import Organiser
from pi_ref.club.planning import Plan
from pi_ref.club.requests import SetResult
from pi_ref.club.views.competitions import CompetitionView
from pi_ref.config import Config
from pi_ref.views.words import Words

from .history import horn
from .page import Machine, Target, targets
from .speed import Reading

ENTRANTS, TO_PLAY = 64, 32
PHONE = ("/api/competitions", "/api/competitions/1", "/api/competitions/1/fixtures")


def names(count: int) -> str:
    return "\n".join(f"Entrant {number}" for number in range(count))


def play(organiser: Organiser, number: int, chance: Random, but: int = 0) -> None:
    """All that can be played now, but for the last few."""
    progress = organiser.ledger.progress(number)
    waiting = list(progress.playable.items())
    with organiser.changing(number, ()):
        for name, sides in waiting[: len(waiting) - but]:
            result = Result(sides, (chance.randrange(5), chance.randrange(4)))
            games.enter_result(organiser.ledger, number, progress.fixtures[name], result, organiser.today())


def _league(ledger: Ledger) -> Organiser:
    """Home and away, with its last round to come."""
    organiser = Organiser(ledger)
    play(
        organiser,
        organiser.start(Plan("League", names(ENTRANTS), legs=2), Config().settings),
        Random(1),
        TO_PLAY,
    )
    return organiser


def _milliseconds(action: Callable[[int], object], runs: int) -> list[float]:
    taken = []
    for run in range(runs):
        started = time.perf_counter()
        action(run)
        taken.append(1000 * (time.perf_counter() - started))
    return taken


def table(place: Path, runs: int) -> Target:
    words = Words("en")
    words.section("competition")  # a running box has read its words already

    def from_the_file(run: int) -> bytes:
        return msgspec.json.encode(CompetitionView(Ledger(store.read(place)), 1, words).standing())

    taken = _milliseconds(from_the_file, runs)
    wanted = (
        f"The table of {ENTRANTS} entrants and 4,000 results, from the ledger's file to JSON, in under 100 ms"
    )
    return Target(wanted, f"median {median(taken):.0f} ms, worst {max(taken):.0f} ms", max(taken) < 100)


def typed_result(runs: int) -> str:
    organiser = _league(Ledger())
    taken = _milliseconds(lambda run: organiser.ask(1, SetResult("1v2", (run, 9))), runs)
    return f"A result typed into that league holds the loop for {median(taken):.0f} ms (median)."


def measure(scale: float, images: Path | None) -> dict[str, str]:
    measured_on, runs = Machine(), round(50 * scale)
    with TemporaryDirectory() as scratch:
        with past.writing(path := Path(scratch)) as ledger:
            _league(ledger)
        results = [
            table(path, runs),
            horn(
                "A phone reading its table and every game", Reading(Path(scratch), PHONE), round(1000 * scale)
            ),
        ]
    return {"league": f"{targets(results)}\n\n{typed_result(runs)} {measured_on}"}
