"""Work that would hold the loop waits for a ball that is in the beams, so that the horn comes first."""

import asyncio

import pytest

from pi_ref import referee
from pi_ref.config import Beams, Config
from pi_ref.rules.basics import SECOND
from tests.helpers.served import next_view, on_a_loop, served, until

PATIENT = Config(beams=Beams(longest=20 * SECOND))  # the ball takes as long as the test needs


@on_a_loop
async def test_a_page_and_the_feed_wait_for_the_goal_but_a_call_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(referee, "GIVES_WAY", 20)
    async with served(tmp_path, config=PATIENT) as box:
        box.do("whistle")
        await next_view(stream := await box.get("/api/live"))
        waiting, give_way = [], box.referee.give_way
        box.referee.give_way = lambda: waiting.append("work") or give_way()
        box.referee.edge("right", True, box.referee.clock())
        asking = asyncio.create_task(box.get("/api/state"))
        assert (await box.call("flick"))["state"]["flicks"] == 1
        await until(lambda: len(waiting) == 2)
        box.referee.edge("right", False, box.referee.clock())
        assert (await (await asking).json())["score"] == [1, 0]
        assert (await next_view(stream))["state"]["score"] == [1, 0]


@pytest.mark.parametrize(
    ("script", "waited"), [("whistle", 0), ("dark right", 0), ("whistle; dark right", 0.1)]
)
def test_only_what_may_be_a_goal_is_waited_for_and_not_for_long(rig, script, waited):
    box = rig(script, config=PATIENT)
    began = box.loop.time()
    box.loop.run_until_complete(box.referee.give_way())
    assert box.loop.time() - began == pytest.approx(waited, abs=0.006)
