import asyncio

import pytest

from zhtag import InputError
from zhtag.service.engine.grouping import Grouper
from zhtag.tasks.words import Segment


def test_a_members_fault_or_hang_up_stays_its_own(tiny):
    calls = []

    async def run(texts, task):
        calls.append(texts)
        await asyncio.sleep(0.01)
        return tiny.run(texts, task)

    async def together():
        grouper = Grouper(run, 10)
        asks = [(["甲"], "fine"), (["乙", ""], "fine"), (["丙"], "wrong"), (["丁"], "fine"), (["戊"], "fine")]
        tasks = [
            asyncio.create_task(grouper.tag(texts, 3, Segment(granularity=name))) for texts, name in asks
        ]
        await asyncio.sleep(0)
        tasks[0].cancel()
        with pytest.raises(InputError):
            await tasks[2]
        assert [[each.words for each in await tasks[at]] for at in (1, 3, 4)] == [
            [["乙"], []],
            [["丁"]],
            [["戊"]],
        ]
        assert grouper.pending == 0

    asyncio.run(together())
    assert calls == [["甲", "乙", "", "丁"], ["丙"], ["戊"]]
