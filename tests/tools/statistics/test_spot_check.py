import numpy as np
import pytest

from tools.statistics import Sample, SpotCheck, checked_share, share, share_in_hand

COUNT, LABELS = 2000, 200


def alike(count=COUNT):
    return Sample(np.ones(count), np.zeros(count, int))


def engine(chance, truth):
    """It misses three hits in ten, and invents about two."""
    return np.where(truth, chance.random(len(truth)) < 0.7, chance.random(len(truth)) < 0.2 * truth.mean())


def checks(chance, coded, truth, sample, draws=200):
    drawn = (chance.permutation(COUNT) < LABELS for _ in range(draws))
    return [SpotCheck(coded, labelled, truth & labelled, sample) for labelled in drawn]


def held(estimates, value):
    return np.mean([estimate.low <= value <= estimate.high for estimate in estimates])


def width(estimates):
    return np.mean([estimate.high - estimate.low for estimate in estimates])


def test_the_estimate_is_the_power_tuned_one():
    chance = np.random.default_rng(0)
    truth = chance.random(COUNT) < 0.3
    (check,) = checks(chance, coded := engine(chance, truth), truth, alike(), 1)
    said, seen = truth[check.labelled], coded[check.labelled]
    power = np.cov(said, seen)[0, 1] / np.var(seen, ddof=1)
    assert checked_share(check).value == pytest.approx(said.mean() + power * (coded.mean() - seen.mean()))


@pytest.mark.parametrize("rate", [0.003, 0.03, 0.3])
def test_intervals_hold_the_labelled_share_and_are_narrower_than_from_the_labels_alone(rate):
    chance = np.random.default_rng(1)
    truth = chance.random(COUNT) < rate
    drawn = checks(chance, engine(chance, truth), truth, alike())
    found = [share_in_hand(check) for check in drawn]
    assert held(found, truth.mean()) >= 0.9
    assert width(found) < width([share(truth[check.labelled], alike(LABELS)) for check in drawn])


def test_reviews_sampled_by_star_are_weighted_back():
    chance = np.random.default_rng(2)
    low = np.arange(COUNT) < COUNT / 2
    truth = chance.random(COUNT) < np.where(low, 0.5, 0.05)
    sample = Sample(np.where(low, 0.3, 1.7), np.zeros(COUNT, int))
    found = [share_in_hand(check) for check in checks(chance, engine(chance, truth), truth, sample)]
    assert held(found, np.average(truth, weights=sample.weights)) >= 0.9
    assert held(found, truth.mean()) < 0.05


def test_with_everything_labelled_only_the_products_leave_doubt():
    products = np.arange(COUNT) % 8
    truth = np.random.default_rng(3).random(COUNT) < products / 10
    check = SpotCheck(truth, np.ones(COUNT, bool), truth, sample := Sample(np.ones(COUNT), products))
    assert width([share_in_hand(check)]) == pytest.approx(0)
    assert vars(checked_share(check)) == pytest.approx(vars(share(truth, sample)))


def test_a_rate_with_one_miss_has_the_exact_upper_bound():
    count, labelled = 10**5, np.arange(10**5) < 4
    found = share_in_hand(SpotCheck(np.ones(count, bool), labelled, np.arange(count) < 3, alike(count)))
    assert (found.value, found.low, found.high) == pytest.approx((0.75, 0.301, 0.994), abs=1e-3)
