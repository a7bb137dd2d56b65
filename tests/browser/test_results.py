"""Typed results, removals and saved teams on a small phone: a slip can be taken back, and costs nothing."""

import pytest
from playwright.sync_api import expect

from tests.helpers.club_api import ALL, ONE
from tests.helpers.organiser import SMALL_PHONE, Organiser, api, play_on_the_box
from tests.helpers.stadium import open_sheet, tap, touch, type_keys

pytestmark = pytest.mark.slow

CUP = {"name": "Cup", "kind": "cup", "entrants": "Ali, Bea, Cy, Di", "tables": 2}


def result(stadium, fixture, *score, **more):
    answer = api(stadium, ONE, {"do": "result", "fixture": fixture, "score": score, **more})
    assert answer["refused"] is None


def test_a_score_typed_for_one_pair_is_never_saved_for_another(stadium):
    api(stadium, ALL, CUP)
    result(stadium, "semi-final-1", 1, 0)
    result(stadium, "semi-final-2", 1, 0)
    organiser = Organiser(stadium, at="1/game/final")
    phone = organiser.page
    organiser.type("home-goals", "4")
    organiser.type("away-goals", "1")
    result(stadium, "semi-final-1", 0, 1)
    expect(phone.locator(".problem")).to_contain_text("now between Di and Bea")
    expect(phone.locator("[name=home-goals]")).to_have_value("")

    # The pair changes again while the score is on its way.
    organiser.type("home-goals", "4")
    organiser.type("away-goals", "1")
    phone.route(f"**{ONE}", lambda route: (result(stadium, "semi-final-1", 2, 0), route.continue_()), times=1)
    organiser.tap("submit")
    expect(phone.locator(".problem")).to_contain_text("now between Ali and Bea")
    expect(phone.locator("[name=home-goals]")).to_have_value("")
    assert api(stadium, f"{ONE}/fixtures/final")["score"] is None


def test_neither_turns_up_for_the_final_and_the_earlier_result_is_put_back(stadium):
    api(stadium, ALL, CUP | {"entrants": "Ali, Bea"})
    result(stadium, "final", 2, 1)
    organiser, tv = Organiser(stadium, at="1/game/final"), stadium.tv("/?tables")
    phone = organiser.page
    organiser.tap("forfeit both")
    organiser.tap("forfeit both")
    expect(phone.locator("main")).to_contain_text("Finished, with no champion")
    expect(phone.locator(".entry")).to_have_text(["Aliforfeit0", "Beaforfeit0"])
    expect(tv.locator("header p")).to_have_text("Finished, with no champion")
    organiser.tap(phone.locator("[data-game=final]"))
    expect(organiser.control("put-back 1")).to_have_text("Ali 2–1 Beatyped on a phone")
    assert organiser.fits()
    organiser.tap("put-back 1")
    expect(phone.locator(".champion h2")).to_have_text("Ali")


def test_a_correction_asks_before_it_calls_off_a_game_on_another_table(stadium):
    api(stadium, ALL, CUP | {"third_place": True})
    result(stadium, "semi-final-1", 1, 0)
    result(stadium, "semi-final-2", 1, 0)
    organiser = Organiser(stadium, at="1")
    organiser.type_result("semi-final-1", 0, 1)
    question = organiser.page.locator(".question")
    expect(question).to_contain_text("may be under way, and would be called off:Table 2 · Third place")
    expect(question).not_to_contain_text("no longer count")
    organiser.tap("agree")
    expect(organiser.page.locator('[data-game="third-place"] .entry')).to_have_text(["Ali", "Cy"])


def test_a_removed_competition_keeps_its_games_unless_it_was_a_trial_and_comes_back(stadium):
    api(stadium, ALL, CUP)
    result(stadium, "semi-final-1", 1, 0)
    organiser = Organiser(stadium, at="1")
    for how, teams in (("remove", 2), ("remove-games", 0)):
        organiser.follow("Details")
        organiser.follow("Remove this competition")
        organiser.tap(how)
        organiser.follow("Removed competitions")
        assert len(api(stadium, "/api/records")["teams"]) == teams
        organiser.tap("restore 1")
        expect(organiser.page.locator("main")).to_contain_text("1 of 3 games played")
    assert len(api(stadium, "/api/records")["teams"]) == 2


def test_a_past_match_s_earlier_result_is_put_back(stadium):
    play_on_the_box(stadium, 1, 0)
    for score in ([0, 4], [2, 2]):
        api(stadium, "/api/history/1", {"score": score})
    phone = stadium.phone()
    open_sheet(phone, "more")
    open_sheet(phone, "past")
    touch(phone.locator("[data-match='1']"))
    expect(phone.locator(".past-earlier span")).to_have_text(["Home 1–0 Away", "Home 0–4 Away"])
    touch(phone.locator(".past-earlier").last)
    expect(phone.locator(".fixture b")).to_have_text(["0", "4"])


def test_saved_names_with_commas_and_numbers_are_tapped_whole(stadium):
    odd = ["1. FC Köln", "2. Liga", "Mum, Dad & Tom"]
    for name in odd:
        api(stadium, "/api/teams", {"do": "save", "team": {"name": name, "colour": "red"}})
    organiser = Organiser(stadium, at="new")
    phone = organiser.page
    organiser.type("entrants", "Ali, Bea")
    for name in odd:
        organiser.tap(phone.get_by_role("button", name=name))
    expect(phone.locator(".said")).to_contain_text("5 entrants")
    organiser.tap(phone.get_by_role("button", name=odd[2], pressed=True))
    expect(phone.locator("[name=entrants]")).to_have_value("Ali\nBea\n1. FC Köln\n2. Liga")
    organiser.tap(phone.get_by_role("button", name=odd[2], pressed=False))
    organiser.tap("submit")
    organiser.expect_tabs()
    assert [each["name"] for each in api(stadium, ONE)["entrants"]] == ["Ali", "Bea", *odd]


def test_groups_that_no_longer_fit_give_way_and_the_decider_is_the_config_s(stadium):
    stadium.pull_the_plug()
    (stadium.folder / "config.toml").write_text('[subbuteo]\npreset = "tournament"\n')
    stadium.switch_on()
    organiser = Organiser(stadium, at="new")
    organiser.tap("groups")
    organiser.type("entrants", ",".join("ABCDEFGHI"))
    organiser.choose("groups", "3")
    organiser.page.locator("[name=entrants]").press("Backspace")
    organiser.tap("submit")
    organiser.expect_tabs()
    rules = api(stadium, ONE)["rules"]
    assert (rules["groups"], rules["decider"]) == (2, "golden-goal")


def test_a_renamed_player_keeps_her_goals_and_a_newcomer_takes_nobody_s(stadium):
    stadium.do("team home Reds; players home Zoé, Sam; save home; whistle")
    stadium.do("goal home; scorer home Zoé; adjust home +1; scorer home Sam; end-period; whistle; end-period")
    organiser = Organiser(stadium, at="teams/edit/Reds")
    phone = organiser.page
    type_keys(phone.locator(".member input").first, "Mrs Martin")
    organiser.tap(phone.get_by_label("Remove Sam"))
    organiser.type("newcomers", "Samuel")
    assert organiser.fits()
    organiser.tap("submit")
    expect(phone.locator(".item")).to_have_text("Reds2 players")
    assert [each["name"] for each in api(stadium, "/api/records")["scorers"]] == ["Mrs Martin", "Sam"]


def test_the_box_s_own_screens_show_a_correction_of_the_match_that_is_still_on_them(stadium):
    stadium.do("team home Ali; team away Bea; whistle; goal home; end-period; whistle; end-period")
    phone, tv, overlay = stadium.phone(SMALL_PHONE), stadium.tv(), stadium.tv("/?overlay")
    assert api(stadium, "/api/history/1", {"score": [0, 4]})["refused"] is None
    for page in (phone, tv):
        expect(page.locator("b.score")).to_have_text(["0", "4"])
        expect(page.locator(".result")).to_have_text("WinnerBea")
        expect(page.locator(".period")).to_have_text("Full time · Corrected")
    expect(tv.locator(".record")).to_have_text(["", ""])
    expect(overlay.locator(".scores")).to_have_text("0 – 4")
    open_sheet(phone, "more")
    expect(phone.locator(".adjust > b")).to_have_text(["1", "0"])
    tap(phone, "adjust away +1")
    expect(tv.locator("b.score")).to_have_text(["1", "1"])
    expect(tv.locator(".period")).to_have_text("Full time")
