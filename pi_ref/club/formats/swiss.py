"""Drawing a Swiss round. The box runs this as a program, since networkx is slow and large to import."""

import sys
from collections import Counter
from itertools import combinations

import msgspec
from msgspec import Struct

from ..model import Pair, Round, TeamId
from .progress import Progress

POINTS_FIRST = 10**6  # one point of gap outweighs any imbalance of home and away


class DrawInput(Struct, frozen=True):
    """All that a draw depends on."""

    points: tuple[tuple[TeamId, int], ...]  # of those who are to play, best placed first
    rounds: tuple[Round, ...]


def most_rounds(entrants: int) -> int:
    """How many can be paired with no rematch, however the earlier ones were.

    While each has half the field left to meet, a pairing exists (Dirac). One more round does too, unless
    the field has split into two odd halves, which takes a number that four does not divide.
    """
    even = entrants + entrants % 2
    return even // 2 + (even % 4 == 0)


def field_of(progress: Progress) -> DrawInput | None:
    """None unless a round is due to be drawn."""
    if progress.rounds_to_draw <= 0 or progress.playable:
        return None
    present, rounds = progress.present, progress.competition.rounds
    points = {row.who: row.points for row in progress.groups[0].rows}
    return DrawInput(
        tuple((who, points[who]) for who in (points if rounds else present) if who in present), rounds
    )


def draw(field: DrawInput) -> Round | None:
    """None if it cannot be done without a rematch."""
    players = [who for who, _ in field.points]
    if len(players) < 2:
        return None
    if not field.rounds:
        return _first_round(players)
    byes = Counter(each.bye for each in field.rounds)
    resting = (
        sorted(players, key=lambda who: (byes[who], -players.index(who))) if len(players) % 2 else [None]
    )
    for bye in resting:
        if pairs := _closest_pairs(field, [who for who in players if who != bye]):
            return Round(pairs, bye)
    return None


def _first_round(seeds: list[TeamId]) -> Round:
    half = len(seeds) // 2
    pairs = [(seeds[at], seeds[half + at]) for at in range(half)]
    in_turn = tuple((low, top) if at % 2 else (top, low) for at, (top, low) in enumerate(pairs))
    return Round(in_turn, seeds[-1] if len(seeds) % 2 else None)


def _closest_pairs(field: DrawInput, players: list[TeamId]) -> tuple[Pair, ...]:
    import networkx

    points, met, at_home = dict(field.points), set(), Counter[TeamId]()
    last_home: dict[TeamId, bool] = {}
    for home, away in (pair for each in field.rounds for pair in each.pairs):
        met |= {(home, away), (away, home)}
        at_home.update({home: 1, away: -1})
        last_home |= {home: True, away: False}

    def hosted(pair: tuple[TeamId, ...]) -> Pair:
        home, away = sorted(
            pair, key=lambda who: (at_home[who], last_home.get(who, False), players.index(who))
        )
        return home, away

    graph = networkx.Graph()
    for pair in combinations(players, 2):
        if pair not in met:
            home, away = hosted(pair)
            imbalance = (at_home[home] + 1) ** 2 + (at_home[away] - 1) ** 2
            graph.add_edge(home, away, weight=(points[home] - points[away]) ** 2 * POINTS_FIRST + imbalance)
    pairs = sorted(networkx.min_weight_matching(graph), key=lambda pair: min(map(players.index, pair)))
    return tuple(map(hosted, pairs)) if 2 * len(pairs) == len(players) else ()


if __name__ == "__main__":
    sys.stdout.buffer.write(
        msgspec.json.encode(draw(msgspec.json.decode(sys.stdin.buffer.read(), type=DrawInput)))
    )
