"""Keeps a hurried or late finger from making a call that nobody meant, on the panel and on phones.

Each press is about some topics, and each move of the match settles some.
A press is late if somebody else settled one of its topics before the person could have taken that in.
"""

from collections import deque
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..refusals import Reason, Refused
from ..rules.basics import MINUTE, MS, SECOND, Net, Team
from ..rules.calls import Call, CallName
from ..rules.changes import Change
from ..rules.match import Match
from .topics import SHOWN_BY, on_show, settled_by, topics_of

REPEAT = 800 * MS  # any sooner, and it is one finger bouncing
LATE = 3 * SECOND  # how long someone who is watching the table may take to notice a change
CONFIRM = 10 * SECOND
OLD = MINUTE
LAPSED = MINUTE
REMEMBERED_MOVES = 256

PANEL = "panel"
BOX = "box"  # the beams and the clocks
WRITTEN = ""  # a script, the console or a bare call over HTTP

VERDICTS: tuple[CallName, ...] = ("won", "tie", "lost")
SHOTS: tuple[CallName, ...] = ("scored", "missed")
ANSWERS_A_CHECK: tuple[CallName, ...] = ("goal", "no-goal", *SHOTS)
COSTLY_TWICE: tuple[CallName, ...] = (*VERDICTS, *ANSWERS_A_CHECK, "whistle")
CONFIRMED: dict[CallName, Reason] = {
    "game": "confirm-abandon",
    "rematch": "confirm-abandon",
    "fixture": "confirm-abandon",
    "undo": "confirm-undo",
    "no-goal": "confirm-no-goal",
}
BEATEN_BY_BOX: dict[str, Reason] = {
    "verdict": "corner-over",
    "shot": "beam-counted",
    "pause": "just-ended",
    "play": "just-ended",
    "goal home": "already-counted",
    "goal away": "already-counted",
}


class Press(NamedTuple):
    """Who made a call, and what they knew."""

    device: str  # the panel, one phone, or BOX or WRITTEN
    button: str = ""  # on the panel
    seen: int | None = None  # for a tap, how many moves the person knew of
    about: str | None = None  # for a tap that says so, see `topics.meant`


class RecentMove(NamedTuple):
    number: int
    at: int
    device: str
    topics: frozenset[str]
    takes_back: bool  # whoever made it has plainly seen what came before


class _Made(NamedTuple):
    call: Call
    press: Press
    at: int
    favours: Team | None  # who won the action or the shot, or scored the goal

    def doubles(self, earlier: "_Made") -> bool:
        at_once = self.press.device == earlier.press.device and self.at - earlier.at < REPEAT
        if not at_once or self.call.name not in COSTLY_TWICE:
            return False
        # A team's button makes another call once the ball has changed sides, and still says the same.
        if {self.press.button, earlier.press.button} & {"home", "away"} and earlier.favours is not None:
            return self.favours is earlier.favours
        # The same button too, so that the bounce of an answer to a question is no verdict.
        return self.call == earlier.call or "" != self.press.button == earlier.press.button


class Lapse:
    """Catches the first press that would have answered something that has gone, and that press's bounce."""

    def __init__(self, answers: Collection[str], now: int, lasts: int = LAPSED) -> None:
        self._answers, self._until = answers, now + lasts

    def catches(self, answer: str, now: int) -> bool:
        caught = answer in self._answers and now < self._until
        if caught:
            self._until = min(self._until, now + REPEAT)
        return caught


class Slips:
    """`moves` counts the changes of play and of the check. Set-up and scorers' names are not among them."""

    def __init__(self, match: Match) -> None:
        self.moves = 0
        self._latest: deque[RecentMove] = deque(maxlen=REMEMBERED_MOVES)
        self._shown = on_show(match, None)
        self._last: _Made | None = None
        self._unconfirmed: dict[str, tuple[Call, int]] = {}  # by device, with when it was first made
        self._lapse: Lapse | None = None

    def is_stale(self, call: Call, press: Press) -> bool:
        """For a tap that does not say what it is about: whether anything has happened that it did not see.

        Its own device's moves it knows of, but they may have changed what the same call would mean.
        """
        assert press.seen is not None
        own = topics_of(call) if call.name in (*COSTLY_TWICE, "undo", "redo", "turnover") else set()
        return any(
            move.number > press.seen and (move.device != press.device or move.topics & own)
            for move in self._latest
        )

    def absorb(self, call: Call, press: Press, match: Match, check: Net | None, now: int) -> None:
        """Refuse a press that somebody has beaten to it, that doubles the last, or whose check has gone."""
        topics = topics_of(call, press.about)
        shown = set()
        if press.about is not None:  # the page has ruled out a bounce, by when the finger fell
            shown = {SHOWN_BY[topic] for topic in topics & SHOWN_BY.keys()}
        else:
            if self._last and _Made(call, press, now, _favours(call, match)).doubles(self._last):
                raise Refused("repeated")
            if check and call.name in ANSWERS_A_CHECK:
                return
            if self._lapse and self._lapse.catches(call.name, now):
                raise Refused("check-gone")
        for move in self._unseen(press, now):
            if move.device == BOX and press.button == "lost" and call.name == "missed":
                continue  # the horn has told of that shot, so the Missed button is for the next
            if same := move.topics & topics:
                raise Refused(BEATEN_BY_BOX.get(min(same), "stale") if move.device == BOX else "reported")
            if move.topics & shown:
                raise Refused("stale")

    def confirm(self, call: Call, device: str, match: Match, voids: str, now: int) -> None:
        """Refuse a call that would lose something, until the same device has had time to mean it.

        `voids` names a cup's later games that it would lose, if any.
        """
        if call.name in ("game", "rematch", "fixture"):
            costly = match.phase not in ("ready", "over")
        else:
            costly = call.name in ("undo", "no-goal") and not match.is_recent(match.done[-1], OLD)
        if not (costly or voids):
            return
        asked, since = self._unconfirmed.get(device, (None, now))
        if asked != call or now - since > CONFIRM:
            self._unconfirmed[device] = _, since = call, now
        if now - since < REPEAT:
            raise Refused("confirm-void" if voids else CONFIRMED[call.name], games=voids)

    def taking(self, call: Call, press: Press, match: Match, now: int) -> None:
        """The call has passed, and is about to be made."""
        self._last = _Made(call, press, now, _favours(call, match))

    def changed(self, change: Change, device: str, match: Match, check: Net | None, now: int) -> None:
        """`match` and `check` are as the change has left them."""
        self._unconfirmed.clear()
        if change.scorer or (change.setup and change.op != "new" and change.call != Call("reopen")):
            return
        if self._last and self._last.press.device != device:
            self._last = None
        call = change.entry.call if change.op == "call" and change.entry else change.call
        kinds = {event.kind for event in change.events}
        altered = self._altered(match, check)
        if "goal" in kinds and not (match.done[-2:-1] and match.is_recent(match.done[-2], OLD)):
            altered.discard("last-goal")  # nobody was about to strike off a goal that old
        if change.op == "new" or (call and call.name in ANSWERS_A_CHECK):
            self._lapse = None  # No goal is now about this goal
        if "full-time" in kinds:
            self._note(BOX, {"pause", "play"}, now)  # one more whistle would start the next fixture
        elif "period-end" in kinds and call != Call("end-period"):
            self._note(BOX, {"pause"}, now)
        takes_back = change.op in ("new", "undo", "redo") or "no-goal" in kinds
        self._note(device, settled_by(call, change.events, "net" in altered) | altered, now, takes_back)

    def check_opened(self, match: Match, check: Net | None, now: int) -> None:
        self._note(BOX, self._altered(match, check), now)

    def check_dismissed(self, team: Team, device: str, match: Match, now: int) -> None:
        self._lapse = Lapse(("no-goal",), now, LATE)  # or a second press would strike off the last goal
        self._note(device, {"check", f"goal {team.word}", *self._altered(match, None)}, now)

    def check_lapsed(self, match: Match, now: int) -> None:
        self._lapse = Lapse(ANSWERS_A_CHECK, now)
        self._note(BOX, self._altered(match, None), now)

    def _note(self, device: str, topics: set[str], now: int, takes_back: bool = False) -> None:
        self.moves += 1
        self._latest.append(RecentMove(self.moves, now, device, frozenset(topics), takes_back))

    def _altered(self, match: Match, check: Net | None) -> set[str]:
        """What a button was showing, and no longer does."""
        before, self._shown = self._shown, on_show(match, check)
        return {topic for topic, was in before.items() if was != self._shown.get(topic)}

    def _unseen(self, press: Press, now: int) -> Iterator[RecentMove]:
        """Others' moves that the person may not have taken in, the latest first."""
        for move in reversed(self._latest):
            if press.about is not None and press.seen is not None:
                if move.number <= press.seen:
                    return
            elif now - move.at >= LATE:
                return
            # A script's presses follow its calls at once.
            known = move.device == press.device or (move.device == WRITTEN and press.about is None)
            if not known:
                yield move
            elif move.takes_back:
                return


def _favours(call: Call, match: Match) -> Team | None:
    if match.ball is not None and call.name in ("won", "lost", *SHOTS):
        return match.ball if call.name in ("won", "scored") else match.ball.other
    return call.team if call.name == "goal" else None
