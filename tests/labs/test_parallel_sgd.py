"""Lesson 11: its figures recomputed, the numbers in its prose, and the answers to its choices."""

import heapq
import re
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom, zscore

import gdlib as gd
from gdlib.labs import parallel_sgd as lab
from gdlib.labs.parallel_sgd import tuning
from gdlib.labs.parallel_sgd.exercises import combine, local_round, sparse_update
from gdlib.labs.parallel_sgd.schedules import computing_times, without_waiting
from gdlib.live.labels import Label
from tests.labs.notebooks import prose
from tests.labs.reference import AREA1, HOUSES, PRICE, close, descend, excess, with_ones
from tools.catalogue import LESSONS

RIGHT_OPTIONS = {
    "what_to_buy_for_a_cluster": "halves the talking",
    "average_at_the_end": "is 2.",
    "stale_gradients": "Six",
    "a_scheme_for_five_hospitals": "Synchronous",
}
PROSE = prose(LESSONS[11])
FOUR1 = with_ones(*zscore(HOUSES.drop(columns="price").to_numpy()).T)
BY_PRICE = np.argsort(PRICE, kind="stable")
quick = settings(max_examples=25, deadline=None, derandomize=True)


def blocks(figure, name, lane):
    """Where each block in one lane of a timeline begins and ends."""
    x, y = figure[name].get_data()
    return np.column_stack([x[::3], x[1::3]])[y[::3] == lane]


def height(figure):
    return figure["height"].get_ydata()[0]


def landings(lengths):
    """Workers that never wait, as a queue of events: (time, worker, updates made when it read θ)."""
    gap = min(lengths) / len(lengths) - 1e-7
    queue, made = [(k * gap + length, k, 0) for k, length in enumerate(lengths)], 0
    heapq.heapify(queue)
    while True:
        time, k, _ = event = heapq.heappop(queue)
        yield event
        made += 1
        heapq.heappush(queue, (time + lengths[k], k, made))


def test_synchronous_rounds():
    figure = lab.synchronous_rounds()
    for workers, slowness, length, steps in [(4, 1, 50, 9), (8, 1, 35, 13), (8, 3, 65, 7)]:
        figure.set(workers=workers, slowness=slowness, now=480)
        path, times = descend(AREA1, PRICE, 0.2, steps), length * np.arange(1, steps + 1)
        close(figure["path"].get_xydata(), path)
        close(figure["made"].get_xdata(), times)
        close(blocks(figure, "computing", workers)[1], [length, length + 120 / workers])
        close(blocks(figure, "talking", 1)[0], [length - 20, length])
        assert f"makes {steps} steps" in figure.caption
    close(blocks(figure, "waiting", 2)[0], [15, 45])
    assert not len(blocks(figure, "waiting", 1))
    close(figure["alone"].get_xydata(), [path[4]])


def test_shard_arrows():
    figure = lab.shard_arrows().set(cut=3)
    for name, gradient in [("arrow 1", (-3, 2 / 3)), ("arrow 2", (-7, -7)), ("whole", (-4, -1.25))]:
        close(figure[name].get_xydata(), [(0, 0), -0.5 * np.array(gradient)])
    for cut in (1, 2, 3):
        figure.set(cut=cut, b=5, w=-1)
        first, second = (figure[f"arrow {k}"].get_xydata()[1] for k in (1, 2))
        close(figure["whole"].get_xydata()[1], (cut * first + (4 - cut) * second) / 4)
        close(figure["halfway"].get_xydata(), [(first + second) / 2])
        assert len(figure["samples 1"].get_xdata()) == cut


@quick
@given(st.sets(st.integers(1, 1080), max_size=6), st.floats(-900, 900), st.floats(-900, 900))
def test_shards_of_any_sizes_combine_to_the_whole_gradient(cuts, b, w):
    parts, r = np.split(BY_PRICE, sorted(cuts)), AREA1 @ [b, w] - PRICE
    gradients = np.array([AREA1[k].T @ r[k] / len(k) for k in parts])
    close(combine(gradients, np.array([len(k) for k in parts])), AREA1.T @ r / 1081)


def test_speed_up_ceiling():
    figure = lab.speed_up_ceiling()
    assert not figure["ceiling"].get_visible()
    for workers, talk, gain in [(12, 20, 4), (30, 20, 5), (60, 10, 10)]:
        figure.set(workers=workers, talk=talk)
        close(figure["gain"].get_xydata()[-1], [workers, gain])
        close(figure["drag workers"].get_xydata(), [[workers, gain]])
        close(figure["talking"].get_xdata(), [120 / workers, 120 / gain])
        close(figure["ceiling"].get_ydata(), [120 / talk] * 2)
    assert "120 / 21.2 = 5.66." in figure.set(workers=100, talk=20).caption
    assert figure["ceiling"].get_visible()


def test_speed_up():
    figure, K = lab.speed_up(), np.arange(1, 101)
    for workers, computing, extra, time, gain in [
        (10, 12, 3, 35, 3.43),
        (20, 6, 6, 32, 3.75),
        (100, 1.2, 30, 51.2, 2.34),
    ]:
        assert f"| {workers} | {computing} | 20 | {extra} | {time} | {gain} |" in PROSE
        assert f"120 / {time} = {gain}." in figure.set(workers=workers).caption
        close(figure["computing"].get_xdata(), [0, computing])
        close(figure["extra"].get_xdata(), [time - extra, time])
        close(figure["drag workers"].get_xydata(), [[workers, 120 / time]])
        close(figure["gain"].get_data(), [K, 120 * K / (120 + 20 * K + 0.3 * K**2)])
        assert figure["ceiling"].get_visible()
    for each in (0.05, 0.3, 1):
        assert K[figure.set(each=each)["gain"].get_ydata().argmax()] == round(np.sqrt(120 / each))


@pytest.mark.parametrize("name", ["speed_up_ceiling", "speed_up"])
def test_a_speed_up_follows_from_the_digits_in_its_caption(name):
    figure = getattr(lab, name)()
    for workers in range(1, 101):
        numbers = re.findall(r"\d+(?:\.\d+)?", figure.set(workers=workers).caption)
        _, *parts, work, time, gain = map(float, numbers)
        close([sum(parts), gain], [time, round(work / time, 2)])


def test_two_real_workers_drew_level_where_the_benchmark_says():
    measured = (LESSONS[11].parents[1] / "docs/performance.md").read_text(encoding="utf-8")
    assert "Two workers beat numpy from 500,000 rows a shard." in measured
    assert "at about a million rows" in PROSE


@pytest.mark.parametrize("rows", [10**4, 10**7, 10**9])
def test_the_forecast_follows_from_the_measured_costs(rows):
    W = 50 * rows / 10**6
    row = next(line for line in PROSE.splitlines() if f" rows | {W:,g} |" in line)
    for K, shown in zip([2, 10, 100], row.strip("| ").split(" | ")[2:], strict=True):
        assert round(W / (W / K + 9 + 2 * K), len(shown.partition(".")[2])) == float(shown)


def test_local_rounds():
    figure = lab.local_rounds()
    orders = {"shuffled": np.random.default_rng(0).permutation(1081), "sorted by price": BY_PRICE}
    for rows, local in [("shuffled", 4), ("sorted by price", 16), ("sorted by price", 1)]:
        figure.set(rows=rows, local=local, now=800)
        cuts, path, length = np.array_split(orders[rows], 4), [np.zeros(2)], 10 * local + 40
        for _ in range(800 // length):
            ends = [descend(AREA1[k], PRICE[k], 0.2, local, start=path[-1])[-1] for k in cuts]
            path.append(np.average(ends, 0, [len(k) for k in cuts]))
        close(figure["path"].get_xydata(), path)
        corners = [length * np.arange(len(path)), excess(AREA1, PRICE, path)]
        close(figure["curve"].get_xydata()[::2].T, corners, atol=1e-6)
        close(figure["own places"].get_xydata(), ends)
        bottoms = [np.polyfit(AREA1[k, 1], PRICE[k], 1)[::-1] for k in cuts]
        close(figure["own bottoms"].get_xydata(), bottoms)
        close(blocks(figure, "talking", 3)[1], [2 * length - 40, 2 * length])
        shared = descend(AREA1, PRICE, 0.2, local * (len(path) - 1))[::local]
        guide = [corners[0], excess(AREA1, PRICE, shared)]
        close(figure["synchronous"].get_xydata()[::2].T, guide, atol=1e-6)
    close(path, descend(AREA1, PRICE, 0.2, 16))
    close(figure.set(now=0)["whole run"].get_xydata()[::2].T, corners)


def test_local_steps_drift_as_the_lesson_says():
    figure = lab.local_rounds().set(now=800)
    local, shared = (figure[name].get_ydata() for name in ("curve", "synchronous"))
    assert local[-1] < 1 and (local / shared)[local >= 1] == pytest.approx(1, abs=0.2)
    assert "holding 40 steps" in figure.caption
    assert "holding 16 steps" in lab.local_rounds().set(now=800, local=1).caption
    close(excess(AREA1, PRICE, descend(AREA1, PRICE, 1, 1))[-1], 0, atol=1e-6)
    assert height(figure.set(rows="sorted by price")) == pytest.approx(1600, abs=50)
    assert 10_000 < height(figure.set(local=16)) < 11_000

    def resting_place(order, steps, rounds=60):
        shards = [gd.SquaredError(AREA1[k, 1], PRICE[k]) for k in np.array_split(order, 4)]
        return gd.parallel_descent(shards, 0.2, rounds, steps).theta

    best = np.linalg.lstsq(AREA1, PRICE)[0]
    close(best.round(), [547, 261])
    for steps in (1, 4, 16):
        close(resting_place(BY_PRICE, steps), resting_place(BY_PRICE, steps, 120), atol=0.01)
    assert resting_place(BY_PRICE, 16)[1] < best[1] / 2
    for seed in range(5):
        close(resting_place(np.random.default_rng(seed).permutation(1081), 16), best, atol=8)


def test_the_sorted_shards_have_bowls_of_different_curvatures():
    hessians = [AREA1[k].T @ AREA1[k] / len(k) for k in np.array_split(BY_PRICE, 4)]
    largest = np.linalg.eigvalsh(hessians)[:, -1]
    close(np.sort(largest)[[0, -1]].round(1), [1.0, 2.8])


def test_drift():
    figure = lab.drift().set(step=2)
    close(figure["worker 1"].get_ydata(), [3, 2.4, 1.92])
    close(figure["worker 2"].get_ydata(), [3, 3.6, 3.84])
    close(figure["mean"].get_ydata(), [3, 3, 2.88])
    close(figure["place 2"].get_xydata(), [[3.84, 1.5 * 0.16**2]])
    close(figure.set(curvature=1, step=12)["mean"].get_ydata(), np.full(13, 2))
    close(figure["best level"].get_ydata(), [2, 2])


@quick
@given(st.lists(st.floats(-9, 9), min_size=1, max_size=5), st.floats(0.1, 4), st.integers(1, 9))
def test_equal_curvatures_never_drift(bottoms, curvature, steps):
    best, curvatures = np.mean(bottoms), np.full(len(bottoms), curvature)
    wanted = best + (5 - best) * (1 - 0.2 * curvature) ** steps
    close(local_round(5, np.array(bottoms), curvatures, 0.2, steps), wanted)


def test_asynchronous_updates():
    figure, batches = lab.asynchronous_updates(), np.random.default_rng(0).choice(1081, (60, 200))
    assert "its delay was 2" in figure.caption
    for workers, slowness, rate in [(3, 1, 0.3), (8, 1, 0.05), (5, 3, 0.1)]:
        figure.set(workers=workers, slowness=slowness, rate=rate, now=400)
        path, times = [np.zeros(2)], []
        for (time, worker, read), k in zip(
            landings([60 * slowness + 20] + [80] * (workers - 1)), batches
        ):
            if time > 400:
                break
            if worker == 0:
                old, missed = path[read], times[read:]
            path.append(path[-1] - rate * AREA1[k].T @ (AREA1[k] @ path[read] - PRICE[k]) / 200)
            times.append(time)
        close(figure["path"].get_xydata(), path)
        close(figure["found at"].get_xydata(), [old])
        close(figure["missed"].get_xdata(), missed, atol=1e-5)
        assert f"its delay was {len(missed)}." in figure.caption
        assert not len(figure["waiting"].get_xdata())
    assert "has not landed" in figure.set(now=160).caption and not figure["turn"].get_visible()


def test_eight_workers_need_a_smaller_rate():
    figure = lab.asynchronous_updates().set(now=480)
    assert height(figure) < 2000 and "swung" not in figure.caption
    assert height(figure.set(workers=8)) > 1e6 and "swung above" in figure.caption


def test_three_workers_and_eight_are_about_level_at_their_best_rates():
    figure = lab.asynchronous_updates().set(now=480)
    rates = [0.03, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.4]
    for workers, best in [(3, (213, 0.2)), (8, (240, 0.07))]:
        said = {k: figure.set(workers=workers, rate=k).caption.partition("since ") for k in rates}
        assert min((int(end.split()[0]), k) for k, (*_, end) in said.items() if end) == best

    def finish(workers, rate):
        """When the mean of 20 seeds goes below 1,000 for good, in a run twice as long."""
        events = list(islice(landings([80] * workers), 12 * workers))
        heights = []
        for seed in range(20):
            path, rng = [np.zeros(2)], np.random.default_rng(seed)
            for *_, read in events:
                k = rng.choice(1081, 200)
                path.append(path[-1] - rate * AREA1[k].T @ (AREA1[k] @ path[read] - PRICE[k]) / 200)
            heights.append(excess(AREA1, PRICE, path))
        times = [time for time, *_ in events] + [np.inf]
        return times[np.flatnonzero(np.mean(heights, axis=0) > 1000)[-1]]

    three, eight = (min(finish(workers, rate) for rate in rates) for workers in (3, 8))
    assert 1 <= eight / three < 1.2


@quick
@given(st.integers(1, 12), st.integers(1, 90), st.integers(1, 50))
def test_equally_quick_workers_have_a_delay_of_one_less_than_their_number(workers, each, talk):
    turns = without_waiting(computing_times(workers, each), talk, 5 * (each + talk))
    delays = np.arange(len(turns.lands)) - turns.read_from
    assert set(delays[workers:]) == {workers - 1}


def test_late_slopes():
    figure = lab.late_slopes().set(step=6)
    close(figure["trace"].get_ydata(), [8, 4, 0, -2, -2, -1, 0])
    close(figure["whole run"].get_ydata()[:8], [8, 4, 0, -2, -2, -1, 0, 0.5])
    close(figure["then"].get_xydata(), [[-1, 0.5]])
    close(figure["next"].get_xdata(), [0, 0.5])
    close(figure.set(rate=1, step=7)["trace"].get_ydata(), [8, 0, -8, -8, 0, 8, 8, 0])
    for delay in range(9):
        path = figure.set(rate=0.5, step=40, delay=delay)["trace"].get_ydata()
        close(np.diff(path), -0.5 * np.r_[[8] * delay, path][:40])
        assert (np.abs(path[-12:]).max() > 8) == (delay >= 3)


def test_the_measured_limits_are_those_of_the_known_formula():
    limits = np.array(
        [bar.get_height() for bar in lab.limit_against_delay().figure.axes[0].patches]
    )
    close(limits, 2 * np.sin(np.radians(90 / (2 * np.arange(11) + 1))), atol=2e-4)
    close(limits[[5, 6, 7, 9]].round(2), [0.28, 0.24, 0.21, 0.17])
    assert round(2 / limits[9]) == 12


def test_the_spiral_lands_on_each_oval_in_turn():
    lines = lab.shrinking_swings().figure.axes[0].lines
    *ovals, run = [line.get_data() for line in lines if len(line.get_xdata()) > 1]
    close(np.transpose(run)[:5], [(8, 8), (8, 4), (4, 0), (0, -2), (-2, -2)])
    for (v, u), Q in zip([*ovals, run], [32, 16, 8, 4, 2, 32 / 2 ** np.arange(9)], strict=True):
        close(u**2 - u * v + v**2 / 2, Q)


def test_clashes():
    figure = lab.clashes()
    for weights in (10, 100, 200):
        count = 0
        for step in range(1, 101):
            figure.set(weights=weights, step=step)
            mine, theirs = (figure[name].get_xdata()[::3] for name in ("mine", "theirs"))
            assert (len(set(mine)), len(theirs)) == (3, 9)
            count += bool(set(mine) & set(theirs))
        assert set(figure["clash"].get_xdata()[::3]) == set(mine) & set(theirs)
        close(figure["cells"].get_xdata()[::3], (np.arange(weights) + 0.5) / weights)
        chance = 1 - hypergeom.pmf(0, weights, 3, 3) ** 3
        assert f"clash: {count}." in figure.caption and f"is {chance:.0%}" in figure.caption
        assert abs(count / 100 - chance) < 0.1
    assert (count, f"{chance:.0%}") == (10, "13%")
    assert round(100_000 * (1 - hypergeom.pmf(0, 10**6, 3, 3) ** 3)) == 3


def test_a_sparse_update_is_an_ordinary_step_that_spares_the_other_weights():
    weights, used, x = np.arange(6.0), np.array([1, 4]), np.array([0, 1, 0, 0, 1, 0])
    stepped = descend(x[None], np.array([9.0]), 0.1, 1, start=weights)[-1]
    close(sparse_update(weights, used, 9, 0.1), stepped[used])
    close(stepped[x == 0], weights[x == 0])


def plain_run(name, run, talk, slowness, by_price, updates):
    """The times of a race's first updates, and each seed's heights, a gradient at a time."""
    workers = 1 if name == "one computer" else 4
    rows, heights = tuning.draw_rows(workers, by_price and workers > 1, 0), []
    for seed in range(20):
        batches = [iter(rows[:, seed, k]) for k in range(workers)]

        def step(k, theta, t, batches=batches):
            batch, rate = next(batches[k]), gd.decaying(run.rate, run.half_after)(t)
            return rate * FOUR1[batch].T @ (FOUR1[batch] @ theta - PRICE[batch]) / 32

        path, times = [np.zeros(5)], [0]
        events = landings([10 * slowness + talk] + [10 + talk] * 3)
        for update in range(updates):
            if name == "asynchronous":
                time, k, read = next(events)
                path.append(path[-1] - step(k, path[read], update))
            else:
                time = times[-1] + (10 if workers == 1 else 10 * slowness * run.local_steps + talk)
                own = [path[-1]] * workers
                for t in update * run.local_steps + np.arange(run.local_steps):
                    own = [theta - step(k, theta, t) for k, theta in enumerate(own)]
                path.append(np.mean(own, axis=0))
            times.append(time)
        heights.append(excess(FOUR1, PRICE, path))
    return np.array(times), np.array(heights)


def test_simulation():
    figure = lab.simulation().set(talk=5, team="4× slower", rows="sorted by price", now=1500)
    for name, run in tuning.race(5, 4, True).items():
        corners = figure[f"{name} curve"].get_xydata()[::2]
        times, heights = plain_run(name, run, 5, 4, True, 12)
        close(corners[:13].T, [times, heights.mean(axis=0)], atol=1e-5)
        finished, rest = run.finish <= 1500, figure[f"{name} rest"].get_ydata()
        if finished:
            assert corners[-2, 1] > 400 >= max(corners[-1, 1], *rest[1:])
        close(figure[f"{name} bar"].get_xdata(), [0, corners[-1, 0] if finished else 1500])
        assert (f"{name} {run.rate:g}" in figure.caption) == finished
    assert "nobody has finished" in lab.simulation().caption


def test_single_runs_still_cross_the_line_after_their_mean_has_finished():
    run = tuning.race(5, 1, True)["synchronous"]
    times, heights = plain_run("synchronous", run, 5, 1, True, 100)
    later = heights[:, times >= run.finish]
    assert later.mean(axis=0).max() <= 400 and 0.01 < (later > 400).mean() < 0.15


RACES = [
    ((5, 1, True), "synchronous"),
    ((50, 1, True), "one computer"),
    ((50, 1, False), "local steps"),
    ((5, 4, False), "asynchronous"),
]


@pytest.mark.parametrize("setting, winner", RACES)
def test_each_race_has_the_times_and_the_winner_that_the_lesson_gives(setting, winner):
    runs = tuning.race(*setting)
    shown = {
        k: "over 1,500" if run.finish > 1500 else f"{run.finish:,.0f}" for k, run in runs.items()
    }
    shown[winner] = f"**{shown[winner]}**"
    assert f"| {' | '.join(shown.values())} |" in PROSE
    for run in runs.values():  # a wider search is unlikely to help
        assert tuning.RATES[0] < run.rate < tuning.RATES[-1]
        assert tuning.HALF_AFTER[0] < run.half_after < tuning.HALF_AFTER[-1]


def test_other_seeds_give_the_same_winners_and_ours_are_typical():
    alone = []
    for seed in range(10):
        for setting, winner in RACES:
            times = {name: run.finish for name, run in tuning.race(*setting, seed).items()}
            assert sorted(times.values())[1] > times[winner]
        alone.append(times["one computer"])
    assert (min(alone), np.median(alone), max(alone)) == (460, alone[0], 740)


def test_local_steps_win_their_race_with_one_round():
    run = tuning.race(50, 1, False)["local steps"]
    assert (run.local_steps, run.finish) == (32, run.times[1])


def test_synchronous_descent_wins_its_race_with_fewer_and_slower_steps():
    runs = tuning.race(5, 1, True)
    assert (runs["synchronous"].finish, runs["one computer"].finish) == (22 * 15, 57 * 10)


def test_sorted_rows_and_a_slow_worker_together_hold_back_asynchronous_descent():
    times = {name: run.finish for name, run in tuning.race(5, 4, True).items()}
    assert times["asynchronous"] == 1080 and min(times, key=times.get) == "one computer"
    for seed in range(3):
        both, slow, unlike = (
            tuning.race(5, *setting, seed)["asynchronous"].finish
            for setting in [(4, True), (4, False), (1, True)]
        )
        assert both > 1.5 * max(slow, unlike)


def test_a_slow_worker_with_the_cheapest_houses_leaves_the_bias_too_high():
    shards, path = np.array_split(BY_PRICE, 4), [np.zeros(5)]
    for _, worker, read in islice(landings([45, 15, 15, 15]), 3000):
        k = shards[worker]
        path.append(path[-1] - 0.02 * FOUR1[k].T @ (FOUR1[k] @ path[read] - PRICE[k]) / len(k))
    assert np.mean(path[-100:], axis=0)[0] > PRICE.mean() + 10


def test_both_ways_of_adding_reach_the_total():
    for axes, waves in zip(lab.adding_in_pairs().figure.axes, [7, 3]):
        (total,) = [label for label in axes.findobj(Label) if label.text == "36"]
        close(total.line.get_xydata(), [[waves, 0]])
