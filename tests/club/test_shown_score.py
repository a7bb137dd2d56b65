"""A finished match that is changed elsewhere while it is still on the box's screens."""

import pytest

from pi_ref.box.console import status
from pi_ref.club.games import Correction
from pi_ref.club.requests import ClearResult, Forfeit, NeitherCame, PutBack, SetResult
from tests.helpers.competitions import HALVES, HOME_WIN, ask, begin, organiser


@pytest.fixture
def box(rig, tmp_path):
    """Ali has beaten Bea 1-0 in a cup of two."""
    box = rig(data=tmp_path, lights=True)
    begin(box, "Ali, Bea", kind="cup")
    return box.do(HOME_WIN).do("wait 20")


def corrected(score, winner, shootout=None):
    return {"is": "corrected", "score": score, "shootout": shootout, "winner": winner}


def test_the_matrix_the_strip_the_voice_and_the_console_follow_a_correction(box):
    alis_colour = box.strips[-1]
    assert "result" not in box.state
    organiser(box).correct(1, Correction(score=(0, 4)))
    box.do("wait 20")
    since = len(box.frames)
    box.do("wait 20 #= score=1-0 winner=home")
    assert box.state["result"] == corrected((0, 4), "away")
    assert box.shows("4", bold=True) and box.shows("BEA", since) and not box.shows("ALI", since)
    assert box.strips[-1] != alis_colour and len(set(box.strips[-1])) == 1
    assert status(box.referee) == "== Ali 1-0 Bea | Full time | corrected: 0-4"
    said = []
    box.referee.listeners.speech.append(said.extend)
    box.do("score")
    assert "Bea" in said[0].text and "Ali" not in said[0].text


@pytest.mark.parametrize(
    ("change", "result"),
    [
        (SetResult("final", (2, 2), (3, 4)), corrected((2, 2), "away", (3, 4))),
        (Forfeit("final", "Ali"), corrected((0, 3), "away")),
        (NeitherCame("final"), corrected((1, 0), "home") | {"is": "removed"}),
        (ClearResult("final"), corrected((1, 0), "home") | {"is": "removed"}),
    ],
)
def test_any_change_is_shown_until_it_is_taken_back_and_outlasts_a_restart(box, rig, change, result):
    ask(box, change)
    assert box.state["result"] == result
    box.close()
    box = rig("reopen", data=box.saves.folder)
    assert box.state["result"] == result
    ask(box, PutBack("final", 1))
    assert "result" not in box.state


def test_teams_that_change_places_keep_their_sides_of_the_screen(box):
    organiser(box).correct(1, Correction(teams=("Bea", "Ali")))
    assert box.state["teams"] == ["Ali", "Bea"] and box.state["result"] == corrected((0, 1), "away")


def test_it_gives_way_to_play_and_to_a_later_score_on_the_box(box):
    ask(box, SetResult("final", (0, 4)))
    assert "result" not in box.do("undo").state
    assert "result" in box.do("redo").state
    assert "result" not in box.do("adjust home +1 #= score=2-0").state


def test_a_shoot_out_for_fun_after_a_league_game_is_no_correction(rig, tmp_path):
    box = rig(data=tmp_path)
    begin(box, "Ali, Bea")
    box.do(f"whistle; {HALVES}; set decider shootout; whistle; {'scored; missed; ' * 5}wait 0 #= phase=over")
    assert box.state["shootout"] == (3, 2) and "result" not in box.state
