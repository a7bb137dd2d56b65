"""What the box is to play next, as the referee sees it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ..refusals import Reason, Refused
from ..rules.basics import Game, Team
from ..rules.calls import Call
from ..rules.changes import Change
from ..rules.match import Match
from ..rules.settings import Settings
from ..rules.setup import Setup


class ShownScore(NamedTuple):
    score: tuple[int, int]
    shots: tuple[int, int] | None
    winner: Team | None
    mark: Literal["", "corrected", "removed"] = ""  # what has been done to the box's own result


class Schedule:
    """This one has only friendlies. A club puts its own in place, with fixtures and saved teams."""

    @property
    def running(self) -> bool:
        """Whether a competition is being played."""
        return False

    @property
    def next_up(self) -> tuple[str, str] | None:
        """Who is called to the box's table."""
        return None

    @property
    def revision(self) -> int:
        """It changes whenever anything here may have."""
        return 0

    def team_names(self) -> list[str]:
        return []

    def decide(self, match: Match, call: Call, usual: Mapping[Game, Settings]) -> Change:
        """As `Match.decide`, for every call that bears on the match. Raises Refused."""
        if call.name == "fixture":
            raise Refused("no-fixture")
        if call.name == "saved":
            raise Refused("not-saved", player=call.words[1])
        return match.decide(call, usual)

    def held_up(self, match: Match, usual: Mapping[Game, Settings]) -> Reason | None:
        """Why the players must wait for their next game or half, so that no screen asks them for Whistle."""
        return None

    def shown_score(self, match: Match) -> ShownScore:
        """What every screen is to show. A finished match's may have been corrected elsewhere."""
        state = match.state
        return ShownScore(state.score, state.shootout.score if state.shootout else None, state.winner)

    def voids(self, match: Match, change: Change, language: str) -> str:
        """The later games that this change would void, by their titles."""
        return ""

    def save_team(self, setup: Setup, team: Team, only_check: bool = False) -> None:
        """Raises Refused."""
        raise Refused("not-fitted")
