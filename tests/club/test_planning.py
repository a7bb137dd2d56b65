"""Setting a competition up: its names, its plan, its draw and its estimate."""

import pytest

from pi_ref.club import planning
from pi_ref.club.teams import SavedTeam, described
from pi_ref.names import read_names
from pi_ref.rules.basics import MINUTE
from tests.helpers.competitions import Night, a_club, declined


@pytest.mark.parametrize(
    "pasted",
    [
        "Jean Pierre, Zoé,O'Neil",
        "1. Jean Pierre\r\n2) Zoe\u0301\r\n\r\n3. O'Neil\r\n",
        "- Jean\u00a0 Pierre\n• Zoé\n\u200b\n* O'Neil,",
        "\ufeffJean Pierre\tZoé;O'Neil",
    ],
)
def test_names_are_read_as_people_paste_them(pasted):
    assert read_names(pasted) == ["Jean Pierre", "Zoé", "O'Neil"]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("1. FC Köln, Ali", ["1. FC Köln", "Ali"]),
        ("1. FC Köln\n1. FC Nürnberg", ["1. FC Köln", "1. FC Nürnberg"]),
        ("1. Ali\n2. 1. FC Köln\n4. Mum, Dad & Tom", ["Ali", "1. FC Köln", "Mum, Dad & Tom"]),
        ("Ali, mum, dad & tom, Bea", ["Ali", "Mum, Dad & Tom", "Bea"]),
        ('"Smith, J"\nAli', ["Smith, J", "Ali"]),
    ],
)
def test_a_number_or_a_comma_can_be_part_of_a_name(typed, names):
    (club := a_club()).save_team(SavedTeam("Mum, Dad & Tom", "red"), "")
    assert [each["name"] for each in Night(typed, club).view.standing()["entrants"]] == names


@pytest.mark.parametrize(
    ("entrants", "plan", "reason"),
    [
        ("Ali", {}, "too-few"),
        (2, {"kind": "groups"}, "too-few"),
        (65, {}, "too-many"),
        ("O'Neil, o’neil", {}, "name-twice"),
        ("A, " + "b" * 61, {}, "long-name"),
        (7, {"kind": "groups", "groups": 3}, "group-sizes"),
        (4, {"points": (1, 3, 0)}, "points-order"),
    ],
)
def test_a_plan_that_cannot_be_played_is_declined(entrants, plan, reason):
    assert declined(lambda: Night(entrants, **plan)) == reason


def test_a_saved_team_enters_as_it_was_saved_and_newcomers_wear_other_colours():
    saved = SavedTeam("Les Roses", "red", "lay rose")
    (club := a_club()).save_team(saved, "")
    entrants = Night("Ali, les roses, Sam", club).competition.entrants
    first, roses, third = (described(club.ledger, who) for who in entrants)
    assert roses == saved and len({first.colour, roses.colour, third.colour}) == 3


def test_a_draw_shuffles_the_seeds():
    names = [each["name"] for each in Night(16, kind="cup", drawn=True).view.standing()["entrants"]]
    seeded = [f"P{number}" for number in range(1, 17)]
    assert names != seeded and sorted(names) == sorted(seeded)


@pytest.mark.parametrize(
    ("size", "plan", "turns"),
    [
        (7, {"tables": 2}, 11),
        (4, {"tables": 8}, 3),
        (8, {"kind": "cup", "tables": 3}, 2 + 1 + 1),
        (8, {"kind": "groups", "tables": 2, "third_place": True}, 6 + 1 + 1),
    ],
)
def test_the_estimate_counts_turns_of_the_tables(size, plan, turns):
    night = Night(size, half=300, interval=60, **plan)
    assert planning.time_left(night.progress) == turns * (5 + 1 + 5 + 3) * MINUTE
