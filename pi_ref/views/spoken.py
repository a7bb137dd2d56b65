"""What the announcer says about each piece of news, and how long that stays true.

An event with an entry in the word list's [spoken] is a main event. Any other is read from [event], and only
at the level `everything`.
"""

import re
from collections.abc import Callable, Iterator
from itertools import starmap
from typing import NamedTuple

from msgspec.structs import replace

from ..controls.buttons import NUMBERED
from ..controls.menus import Answer, Question
from ..rules.basics import SECOND, AnnouncerLevel, Team
from ..rules.events import Event, EventKind, row_of
from ..rules.party import Party
from . import commentary, speakable
from .scene import Scene

Fact = Callable[[Scene], object]
SCORING = ("goal", "no-goal", "adjust", "scored", "missed")


class Line(NamedTuple):
    text: str
    fact: Fact  # the line is true for as long as this gives what it gave at first
    public: bool = True  # whether the TV may say it
    main: bool = True  # any other line gives way to the next news
    asked: bool = False  # it is said even when the announcer is off


def lines_for(scene: Scene, events: tuple[Event, ...], level: AnnouncerLevel) -> list[Line]:
    def wanted(line: Line) -> bool:
        return line.asked or level == "everything" or (line.main and level == "main")

    return list(filter(wanted, _Wording(scene).lines(events)))


def _score(scene: Scene) -> object:
    state = scene.match.state
    return scene.match, state.score, state.shootout and state.shootout.marks


def _moment(scene: Scene) -> object:
    return scene.match, len(scene.match.done), scene.match.phase


def _period(scene: Scene) -> object:
    state = scene.match.state
    return scene.match, state.phase, state.clock.ends


def _zone(scene: Scene) -> object:
    play = scene.match.state.play
    return _score(scene), _period(scene), isinstance(play, Party) and (play.ball, play.zone)


def _fact_of(event: Event, scene: Scene) -> Fact:
    done = len(scene.match.done)
    match event.kind:
        case "goal" | "scorer" | "celebrate" | "no-goal" | "adjust" | "scored" | "missed":
            return _score
        case "score" | "half-time":
            return lambda scene: (_score(scene), _period(scene))
        case "yellow" | "red" | "special":  # until it is undone
            return lambda scene: (scene.match, len(scene.match.done) >= done)
        case "last-minute" | "last-action" | "add-time" | "next-period" | "change-ends":
            return _period
        case "war-cry" | "toss":
            return lambda scene: (scene.match, scene.match.phase, scene.match.ball)
        case "next-fixture":
            return lambda scene: scene.next_up
        case "table-call":  # whatever happens on the box's own table
            return lambda scene: None
        case "zone" | "turnover":
            return _zone
        case "check" | "reminder":
            return lambda scene: scene.line.check
        case "fault" | "mended":
            return lambda scene: event.part in scene.faults
        case "say-as":
            return lambda scene: scene.match.setup
        case "question":
            return lambda scene: scene.question
        case _:
            return _moment


class _Wording:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._match, self._words = scene, scene.match, scene.words
        self._setup = speakable.as_spoken(scene.match.setup, scene.words.language)

    def lines(self, events: tuple[Event, ...]) -> Iterator[Line]:
        kinds = {event.kind for event in events}
        for event in events:
            if event.kind == "period-end" and kinds & {"half-time", "level"}:  # those say it, with the score
                continue
            key = commentary.key_of(event)
            main = key in self._words.section("spoken")
            if text := self._main(event, key) if main else self._other(event):
                asked = event.kind in ("score", "say-as", "announcer")
                yield Line(text, _fact_of(event, self._scene), row_of(event.kind).public, main, asked)
        yield from self._next_to_do(kinds)

    def _main(self, event: Event, key: str) -> str:
        blanks = commentary.blanks(self._words, self._setup, self._cleaned(event)) | self._blanks(event)
        text = self._words.get("spoken", key, event.count).format_map(blanks)
        return " ".join(re.sub(r"(^|[.!?] )(\w)", lambda found: found[0].upper(), text).split())

    def _other(self, event: Event) -> str:
        if event.kind == "question":
            return self._menu(self._scene.question) if self._scene.question else ""
        if event.kind == "join":
            return self._spelt(event.text)
        return self._sentence(event)

    def _sentence(self, event: Event) -> str:
        text = commentary.sentence(self._words, self._setup, self._cleaned(event))
        return speakable.sentence(self._words, text)

    def _next_to_do(self, kinds: set[EventKind]) -> Iterator[Line]:
        match, play = self._match, self._match.state.play
        if match.phase == "shootout" and kinds & {"scored", "missed", "undo", "redo"}:
            yield Line(self._say("next-shot", match.ball), _moment)
        moved = kinds & {"kick-off", "zone", "turnover", "special", "goal", "no-goal"}
        if isinstance(play, Party) and match.state.phase == "playing" and moved:
            key = "choose" if play.zone == "zone-3" else "deck-after-goal" if "goal" in kinds else "deck"
            yield Line(self._say(key, play.ball, zone=self._words.get("term", play.zone)), _zone)

    def _blanks(self, event: Event) -> dict[str, object]:
        """Those that only [spoken] has."""
        blanks: dict[str, object] = {team.word: self._words.team(self._setup, team) for team in Team}
        blanks["score"] = self._standing()
        blanks["tally"] = self._tally(event.team or Team.HOME)
        if self._scene.shown.shots and event.kind not in ("scored", "missed"):
            blanks["score"] = self._say("in-shootout", score=blanks["score"])
            blanks["tally"] = self._say("on-penalties", tally=blanks["tally"])
        blanks["length"] = speakable.length(self._words, *divmod(event.length // SECOND, 60))
        if event.team is not None:
            player = self._words.player(self._setup, event.team, event.player)
            blanks["who"] = self._say("player-of" if player else "anyone-of", event.team, player=player)
            blanks["name"] = player or self._words.team(self._setup, event.team)
        if event.kind == "goal" and event.team is not None:
            blanks["story"] = self._story(event.team, event.goals)
        if event.kind == "score":
            blanks["time"] = self._time()
        if stack := {"undo": self._match.undone, "redo": self._match.done}.get(event.kind):
            first = (*stack[-1].events, Event("period-end"))[0]
            blanks["lost"] = (
                self._say("the-goal", first.team) if first.kind == "goal" else self._sentence(first)
            )
            blanks["score"] = blanks["score"] if first.kind in SCORING else ""
        return blanks

    def _say(self, key: str, team: Team | None = None, /, **blanks: object) -> str:
        """An entry of [speech]. Where it has several turns of phrase, each goal moves on to the next."""
        turns = self._words.get("speech", key).split(" | ")
        turn = turns[(sum(self._match.state.score) - 1) % len(turns)]
        return turn.format_map(commentary.blanks(self._words, self._setup, Event("goal", team)) | blanks)

    def _figures(self) -> tuple[int, int]:
        """In a shoot-out, the shots."""
        return self._scene.shown.shots or self._scene.shown.score

    def _tally(self, team: Team) -> str:
        """The score, with this team's figure first."""
        ours, theirs = (self._figures()[each] for each in (team, team.other))
        if ours == theirs:
            key = "all-square" if ours else "goalless"
        else:
            key = "margin" if ours < 20 else "wide-margin"
        first, second = (speakable.goals(self._words, goals) for goals in (ours, theirs))
        return self._say(key, first=first, second=second)

    def _standing(self) -> str:
        home, away = self._figures()
        leader = Team.HOME if home > away else Team.AWAY
        tally = self._tally(leader)
        return f"{tally}." if home == away else self._say("score-led", leader, tally=tally)

    def _story(self, team: Team, goals: int) -> str:
        ours, theirs = (self._match.state.score[each] for each in (team, team.other))
        if ours > theirs:
            key = "goal-leads" if ours - goals <= theirs else "goal-further"
        else:
            key = "goal-level" if ours == theirs else "goal-behind"
        return self._say(key, team, tally=self._tally(team), margin=self._tally(team.other))

    def _time(self) -> str:
        stage = commentary.stage(self._words, self._match)
        minutes, seconds = divmod(-(-self._match.remaining // SECOND), 60)
        if self._match.phase == "ready" or self._match.elapsed is not None or not (minutes or seconds):
            return f"{stage}."
        return self._say("time-left", stage=stage, time=speakable.length(self._words, minutes, seconds))

    def _menu(self, question: Question) -> str:
        def label(key: str) -> str:
            return self._words.optional("spoken-label", key) or self._words.get("label", key)

        def offer(button: str, answer: Answer) -> str:
            meaning = label(answer.label) if answer.label else self._aloud(answer.text)
            if button in NUMBERED:
                return self._say("answer", button=NUMBERED.index(button) + 1, meaning=meaning)
            key = self._say("team-button", side=label(button))
            return key if answer.label == button else self._say("answer", button=key, meaning=meaning)

        return ". ".join([label(question.title), *starmap(offer, question.answers.items())]) + "."

    def _spelt(self, address: str) -> str:
        """An address and PIN, a figure at a time."""
        spaced = re.sub(r"\d", r" \g<0> ", address.replace("\n", ", "))
        signs = {".": self._say("dot"), ":": self._say("colon"), "/": self._say("slash")}
        return " ".join("".join(f" {signs[c]} " if c in signs else c for c in spaced).split())

    def _cleaned(self, event: Event) -> Event:
        if event.names:
            pairs = zip(event.say_as, event.names, strict=True)
            someone = self._words.get("term", "someone")
            return replace(
                event, names=tuple(speakable.name(a) or speakable.name(b) or someone for a, b in pairs)
            )
        return replace(event, text=self._aloud(self._words.phrase(event.text))) if event.text else event

    def _aloud(self, text: str) -> str:
        return speakable.from_display(self._words, self._match.setup, text)
