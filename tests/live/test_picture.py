"""The kernel's side of the picture, with a list standing in for the browser."""

import asyncio
import gzip
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from gdlib.live import Live, outputs, slider


def in_a_kernel(story, update):
    """Run story(lab, wish, frames) on an event loop. `frames` fills with what the browser gets."""

    async def kernel():
        lab, frames = Live(lambda figure: update, "Nothing.", x=slider("x", 0, 99, 0)), []
        picture = outputs.show(lab).children[-1]

        def send(content, buffers=()):
            frames.extend(frame for data in buffers for frame in json.loads(gzip.decompress(data)))

        def wish(now=(), later=(), afresh=False):
            keys = {"now": [[x] for x in now], "later": [[x] for x in later], "still": False}
            picture._handle_custom_msg(keys | {"afresh": afresh}, [])

        picture.send = send
        await asyncio.wait_for(story(lab, wish, frames), 30)

    with ThreadPoolExecutor(1) as main:  # the browser tests keep a loop running on this thread
        main.submit(asyncio.run, kernel()).result()


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


def test_the_newest_awaited_frame_comes_first_and_each_frame_once():
    async def story(lab, wish, frames):
        wish(now=[1], later=[10, 11, 12])
        wish(now=[2])
        wish(now=[12])
        await until(lambda: len(frames) == 5)
        await asyncio.sleep(0.05)
        assert [frame["caption"] for frame in frames] == ["1", "12", "2", "10", "11"]
        assert lab.controls["x"].value == 0

    in_a_kernel(story, lambda x: str(x))


def test_a_wish_from_another_thread_waits_for_the_cell_and_prints_nothing(capsys):
    drawn = []

    def update(x):
        drawn.append((x, threading.current_thread()))
        print(x)

    async def story(lab, wish, frames):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(wish, now=[1]).result()
        assert len(drawn) == 1
        await until(lambda: frames)  # the cell ends
        assert drawn == [(x, threading.current_thread()) for x in (0, 1)]

    in_a_kernel(story, update)
    assert capsys.readouterr().out == "0\n"


def test_set_sends_its_frame_while_the_cell_runs():
    async def story(lab, wish, frames):
        lab.set(x=3).set(x=4)
        assert [(frame["key"], frame["caption"]) for frame in frames] == [([3], "3"), ([4], "4")]

    in_a_kernel(story, lambda x: str(x))


def test_an_interrupt_ends_the_queue_and_the_figure_lives_on():
    tried = []

    def update(x):
        tried.append(x)
        if x == 11:
            time.sleep(1.1)
            raise KeyboardInterrupt
        return str(x)

    async def story(lab, wish, frames):
        wish(later=[11, 12])
        await until(lambda: frames)
        await asyncio.sleep(0.4)
        wish(now=[11, 5], later=[13])
        await until(lambda: len(frames) == 3)
        assert [frame["key"] for frame in frames] == [[11], [5], [11]] and tried == [0, 11, 5]
        assert "interrupted" in frames[0]["caption"] and frames[1]["caption"] == "5"

    in_a_kernel(story, update)


def test_an_interrupt_that_was_meant_for_something_else_blames_no_frame():
    interrupts = [KeyboardInterrupt]

    def update(x):
        if x and interrupts:
            raise interrupts.pop()
        return str(x)

    async def story(lab, wish, frames):
        wish(later=[1, 2])
        await until(lambda: len(frames) == 2)
        assert [frame["caption"] for frame in frames] == ["1", "2"]

    in_a_kernel(story, update)


def test_wishes_that_are_repeated_during_a_long_wait_do_not_pile_up():
    async def story(lab, wish, frames):
        for _ in range(30):
            wish(now=[1], later=[2, 3])
        await until(lambda: any(frame["key"] == [3] for frame in frames))
        await asyncio.sleep(0.1)
        assert len(frames) <= 4

    in_a_kernel(story, lambda x: str(x))


def test_wishes_that_are_withdrawn_are_not_drawn():
    async def story(lab, wish, frames):
        wish(now=[1], later=[2, 3])
        wish(later=[4], afresh=True)
        await until(lambda: len(frames) >= 2)
        assert [frame["caption"] for frame in frames] == ["1", "4"]

    in_a_kernel(story, lambda x: str(x))
