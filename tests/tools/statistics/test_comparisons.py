import numpy as np
import pytest

from tools.statistics import Sample, corrected, shrink, stability


def test_the_correction_keeps_the_order_given():
    assert corrected([0.04, 0.01, None, 0.03]) == pytest.approx([0.16 / 3, 0.04, 1, 0.16 / 3])
    assert corrected([]) == []


@pytest.mark.parametrize("count", [1, 2, 7, 300])
def test_the_correction_is_that_of_scipy(count):
    from scipy.stats import false_discovery_control

    with_ties = (np.random.default_rng(count).random(count) ** 3).round(2)
    assert corrected(with_ties) == pytest.approx(false_discovery_control(with_ties))


def test_small_cells_move_to_the_mean_and_large_ones_stay():
    shares = shrink(np.array([2, 100, 300, 200, 0]), np.array([2, 1000, 1000, 1000, 0]))
    assert shares[0] < 0.35
    assert shares[1:] == pytest.approx([0.1, 0.3, 0.2, 0.2], abs=0.01)


def test_a_statement_that_rests_on_one_cluster_is_unstable():
    sample = Sample(np.ones(200), np.arange(200) // 10)
    assert stability(lambda weights: weights[:10].any(), sample, 1) == pytest.approx(0.64, abs=0.1)
    assert stability(lambda weights: weights[::10].any(), sample, 1) == 1
    assert stability(lambda weights: weights[0] > 0, sample[sample.clusters == 0], 1) == pytest.approx(0.65, abs=0.1)
