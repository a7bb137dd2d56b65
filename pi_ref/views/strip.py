"""The LED strip that lies along the pitch, from the left net to the right."""

from ..rules.basics import MS, Team
from ..rules.party import Party
from ..rules.sides import COLOURS
from .canvas import FrameClock
from .notices import Notice
from .scene import Scene
from .scoreboard import third_of

Colour = tuple[int, int, int]
OFF: Colour = (0, 0, 0)
CHASE_STEP = 50 * MS


def light(clock: FrameClock, scene: Scene, notice: Notice | None, leds: int) -> list[Colour]:
    match, play = scene.match, scene.match.state.play
    colours = [COLOURS[side.colour] for side in match.setup.sides]
    if scene.prompt:
        return _spread([(255, 0, 0), (0, 255, 0), (0, 0, 255)], leds)
    if notice and notice.goal and clock.until(notice.ends):
        step = clock.count(CHASE_STEP, notice.since) * (1 if notice.goal.net == "right" else -1)
        return [colours[notice.goal.scorer] if (led - step) % 6 < 3 else OFF for led in range(leds)]
    if match.paused and not clock.blink():
        return [OFF] * leds
    if match.phase in ("shootout", "over"):
        team = scene.shown.winner if match.ball is None else match.ball
        return _spread(colours if team is None else [colours[team]], leds)
    if isinstance(play, Party):
        team = match.ball or Team.HOME
        thirds = [colours[team] if third == third_of(play, team) else OFF for third in range(3)]
        return _spread(thirds, leds)
    return _spread(colours if match.next_home_end == "left" else colours[::-1], leds)


def dimmed(colours: list[Colour]) -> list[Colour]:
    return [(red // 2, green // 2, blue // 2) for red, green, blue in colours]


def _spread(colours: list[Colour], leds: int) -> list[Colour]:
    return [colours[led * len(colours) // leds] for led in range(leds)]
