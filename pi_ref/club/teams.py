"""Teams and their players: finding them by name, saving them, and renaming them."""

from collections.abc import Callable, Container, Iterable, Sequence
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from ..names import read_name, require_distinct, sort_key, tidy
from ..refusals import Refused
from ..rules.sides import COLOURS
from .ledger import Ledger
from .model import UNNAMED, Competition, Pair, PlayerRow, Result, ScorerNames, Scorers, TeamId, TeamRow

LARGEST_SQUAD = 30
MOST_SAVED = 200
ALIKE = 0.8  # "Ana" and "Anna", but not "Tom" and "Tim"


class Member(Struct, frozen=True, omit_defaults=True):
    name: str
    say_as: str = ""
    was: str | None = None  # their name until now, or empty for a newcomer


class SavedTeam(Struct, frozen=True, omit_defaults=True):
    """A team as it is asked for and shown, with no ids."""

    name: str
    colour: str
    say_as: str = ""
    squad: tuple[Member, ...] = ()


def saved_ids(ledger: Ledger) -> list[TeamId]:
    """In the order of their names."""
    saved = (id_ for id_, team in ledger.teams.items() if team.saved)
    return sorted(saved, key=lambda id_: sort_key(ledger.name_of(id_)))


def count_saved(ledger: Ledger) -> int:
    return sum(team.saved for team in ledger.teams.values())


def require_room(ledger: Ledger, id_: TeamId | None) -> None:
    if not (id_ and ledger.teams[id_].saved) and count_saved(ledger) >= MOST_SAVED:
        raise Refused("many-teams", most=MOST_SAVED)


def find_saved(ledger: Ledger, name: str) -> TeamId | None:
    id_ = ledger.find_team(name)
    return id_ if id_ and ledger.teams[id_].saved else None


def described(ledger: Ledger, id_: TeamId) -> SavedTeam:
    team = ledger.teams[id_]
    squad = (ledger.players[player] for player in team.squad)
    return SavedTeam(
        team.name, team.colour, team.say_as, tuple(Member(each.name, each.say_as) for each in squad)
    )


def team_named(ledger: Ledger, name: str, side: int, respell: bool = False) -> TeamId:
    """The team of this name, or a new one. One that is not saved goes from "NICE" to "Nice"."""
    if not name:
        return UNNAMED[side]
    id_ = ledger.find_team(name) or ledger.put(TeamRow(name))
    if respell or (_is_mixed_case(name) and not ledger.teams[id_].saved):
        ledger.put(replace(ledger.teams[id_], name=name), id_)
    return id_


def players_named(
    ledger: Ledger, team: TeamId, names: tuple[str, ...], respell: bool = False
) -> tuple[int, ...]:
    """Likewise for a team's scorers: only the squad keep their spelling."""
    squad = ledger.teams[team].squad if team > 0 else ()
    ids = tuple(ledger.find_player(team, name) or ledger.put(PlayerRow(team, name)) for name in names)
    for id_, name in reversed(list(zip(ids, names, strict=True))):
        if respell or (_is_mixed_case(name) and id_ not in squad):
            ledger.put(replace(ledger.players[id_], name=name), id_)
    return ids


def _is_mixed_case(name: str) -> bool:
    return not (name.islower() or name.isupper())


def scorers_named(ledger: Ledger, sides: Pair, names: ScorerNames) -> Scorers:
    return players_named(ledger, sides[0], names[0]), players_named(ledger, sides[1], names[1])


def scorer_names(ledger: Ledger, scorers: Scorers) -> ScorerNames:
    home, away = (tuple(ledger.players[player].name for player in side) for side in scorers)
    return home, away


def with_sides(ledger: Ledger, result: Result, sides: Pair) -> Result:
    """Between other teams, whose players its scorers then are."""
    if sides == result.sides:
        return result
    return replace(
        result, sides=sides, scorers=scorers_named(ledger, sides, scorer_names(ledger, result.scorers))
    )


def entered(ledger: Ledger, names: Sequence[str], beside: Iterable[TeamId] = ()) -> tuple[TeamId, ...]:
    """The teams of these names, saved if there is room. A new one wears the colour that fewest others do."""
    ids = tuple(ledger.find_team(name) or ledger.put(TeamRow(name)) for name in names)
    worn = [ledger.teams[id_].colour for id_ in (*beside, *ids)]
    room = MOST_SAVED - count_saved(ledger)
    for id_, name in zip(ids, names, strict=True):
        if not (team := ledger.teams[id_]).saved:
            worn.append(colour := team.colour or min(COLOURS, key=worn.count))
            ledger.put(replace(team, name=name, colour=colour, saved=room > 0), id_)
            room -= 1
    return ids


def save(ledger: Ledger, wanted: SavedTeam, was: str) -> dict[str, str]:
    """In place of the team that `was` so called, in every game too. Gives its players' old and new names."""
    if wanted.colour not in COLOURS:
        raise Refused("unknown-colour", name=tidy(wanted.colour))
    name, old = read_name(wanted.name), ledger.find_team(was)
    namesake = ledger.find_team(name)
    if namesake and namesake != old:
        has_entered = any(namesake in each.entrants for each in ledger.competitions.values())
        if ledger.teams[namesake].saved or (old and has_entered):
            raise Refused("name-taken", name=name)
        if old:  # a name that is mended may turn out to be one that has played friendlies
            _merge_teams(ledger, namesake, old)
    id_ = old or namesake or ledger.put(TeamRow(name))
    require_room(ledger, id_)
    squad, renamed = _squad(ledger, id_, wanted.squad)
    ledger.put(TeamRow(name, wanted.colour, tidy(wanted.say_as), squad, saved=True), id_)
    return renamed


def merge(ledger: Ledger, name: str, into: str, playing: Container[TeamId]) -> None:
    """One team that was entered under two names. Only the second is left, with the games of both."""
    gone, kept = ledger.find_team(name), ledger.find_team(into)
    if not kept:
        raise Refused("not-saved", player=tidy(into))
    if not gone or gone == kept:
        return
    if gone in playing:
        raise Refused("on-a-table", name=ledger.name_of(gone))
    together = (
        *(each.entrants for each in ledger.competitions.values()),
        *(game.result.sides for game in ledger.games.values()),
    )
    if any(gone in each and kept in each for each in together):
        raise Refused("have-met", name=ledger.name_of(gone), other=ledger.name_of(kept))
    _merge_teams(ledger, gone, kept)


def rename_player(ledger: Ledger, team: str, old: str, new: str) -> None:
    """One who is known already under the new name stays apart, and so does a shirt number."""
    id_ = ledger.find_team(team)
    player = ledger.find_player(id_, old) if id_ and not old.isdecimal() else None
    if id_ and player and ledger.find_player(id_, new) in (None, player):
        with ledger.transaction():
            ledger.put(replace(ledger.players[player], name=new), player)


def forget(ledger: Ledger, name: str) -> None:
    """Its games stay."""
    if id_ := ledger.find_team(name):
        ledger.put(replace(ledger.teams[id_], saved=False), id_)


def _squad(ledger: Ledger, team: TeamId, wanted: Iterable[Member]) -> tuple[tuple[int, ...], dict[str, str]]:
    members = [replace(each, name=name) for each in wanted if (name := tidy(each.name))]
    if len(members) > LARGEST_SQUAD:
        raise Refused("large-squad", most=LARGEST_SQUAD)
    require_distinct([member.name for member in members])
    ids = _who_they_were(ledger, team, members)
    renamed = {ledger.players[id_].name: each.name for id_, each in zip(ids, members, strict=True) if id_}
    for known in filter(None, ids):  # so that two can swap names
        ledger.put(PlayerRow(team, ""), known)
    squad = []
    for id_, member in zip(ids, members, strict=True):
        namesake = ledger.find_player(team, member.name)
        if namesake and id_:
            _merge_players(ledger, namesake, id_)
        squad.append(ledger.put(PlayerRow(team, member.name, tidy(member.say_as)), id_ or namesake or 0))
    return tuple(squad), {old: new for old, new in renamed.items() if old != new}


def _who_they_were(ledger: Ledger, team: TeamId, members: list[Member]) -> list[int | None]:
    """A list that does not say takes a new name for a respelling, if it is like one that has gone."""
    squad = ledger.teams[team].squad
    ids: list[int | None] = []
    for member in members:
        id_ = ledger.find_player(team, member.name if member.was is None else member.was)
        ids.append(id_ if id_ in squad and id_ not in ids else None)
    for at, member in enumerate(members):
        if not ids[at] and member.was is None:
            gone = (id_ for id_ in squad if id_ not in ids)
            ids[at] = next((id_ for id_ in gone if _alike(member.name, ledger.players[id_].name)), None)
    return ids


def _alike(one: str, other: str) -> bool:
    short, long = sorted(map(sort_key, (one, other)), key=len)
    close = long.startswith(short) or SequenceMatcher(None, short, long).ratio() >= ALIKE
    return close and not long[-1].isdecimal()  # "Player 2" is not "Player 1"


def _merge_teams(ledger: Ledger, gone: TeamId, kept: TeamId) -> None:
    def moved(result: Result) -> Result:
        home, away = (kept if team == gone else team for team in result.sides)
        return with_sides(ledger, result, (home, away))

    _rewrite(ledger, gone, moved)
    for number, competition in ledger.competitions.items():
        if gone in competition.entrants:
            ledger.put(_with_entrant(competition, gone, kept), number)
    ledger.put(TeamRow(""), gone)


def _with_entrant(competition: Competition, gone: TeamId, kept: TeamId) -> Competition:
    """Fixtures and journals know entrants by their seeds, which do not change."""

    def one(who: TeamId | None) -> TeamId | None:
        return kept if who == gone else who

    def some(teams: tuple[TeamId, ...]) -> tuple[TeamId, ...]:
        return tuple(kept if who == gone else who for who in teams)

    old = competition
    return replace(
        old,
        **{key: some(getattr(old, key)) for key in ("entrants", "withdrawn", "kept_places", "absent")},
        tables=tuple(
            each and replace(each, sides=some(each.sides), referee=one(each.referee)) for each in old.tables
        ),
        shoot_outs=tuple(
            replace(each, among=tuple(sorted(some(each.among))), winner=one(each.winner))
            for each in old.shoot_outs
        ),
        rounds=tuple(
            replace(each, pairs=tuple(map(some, each.pairs)), bye=one(each.bye)) for each in old.rounds
        ),
        adjustments=tuple(replace(each, team=one(each.team)) for each in old.adjustments),
    )


def _merge_players(ledger: Ledger, gone: int, kept: int) -> None:
    def moved(result: Result) -> Result:
        home, away = (tuple(kept if player == gone else player for player in side) for side in result.scorers)
        return replace(result, scorers=(home, away))

    team = ledger.players[gone].team
    _rewrite(ledger, team, moved)
    ledger.put(PlayerRow(team, ""), gone)


def _rewrite(ledger: Ledger, team: TeamId, moved: Callable[[Result], Result]) -> None:
    for id_, game in list(ledger.games.items()):
        if any(team in result.sides for result in game.results):
            journal = game.journal and replace(game.journal, result=moved(game.journal.result))
            ledger.put(replace(game, results=tuple(map(moved, game.results)), journal=journal), id_)
