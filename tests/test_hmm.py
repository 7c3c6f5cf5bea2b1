import math
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import probtext as pt
from probtext import course
from probtext.course.strategies import chains, distributions


@st.composite
def models(draw):
    chain = draw(chains(max_states=3))
    emission = {
        s: dict.fromkeys(range(3), 0) | draw(distributions(max_size=3)).to_dict()
        for s in chain.states
    }
    return pt.HiddenMarkovModel(draw(distributions(len(chain.states))), chain, emission)


@given(models(), st.lists(st.integers(0, 2), min_size=1, max_size=4))
def test_the_recursions_match_a_sum_over_all_paths(hmm, seen):
    joint = {
        path: hmm.joint_prob(path, seen, exact=True)
        for path in product(hmm.states, repeat=len(seen))
    }
    total, net = sum(joint.values()), hmm.unroll(len(seen))
    evidence = {f"E{t}": symbol for t, symbol in enumerate(seen)}
    assert hmm.likelihood(seen, exact=True) == total == net.prob(evidence, exact=True)
    assert hmm.likelihood(seen) == approx(float(total), abs=0, rel=1e-12)
    if not total:
        assert hmm.log_likelihood(seen) == -math.inf
        with pytest.raises(pt.ImpossibleEvidenceError):
            hmm.viterbi(seen)
        return
    assert joint[tuple(hmm.viterbi(seen))] == max(joint.values())
    for t, (exact, rounded) in enumerate(zip(hmm.smooth(seen, exact=True), hmm.smooth(seen))):
        assert exact == {
            s: sum(p for path, p in joint.items() if path[t] == s) / total for s in hmm.states
        }
        assert exact == net.query(f"X{t}", evidence, exact=True)
        assert rounded == approx({s: float(p) for s, p in exact.items()})
    assert hmm.filter(seen, exact=True)[-1] == hmm.smooth(seen, exact=True)[-1]


def test_100_000_steps():
    hmm = course.umbrella_world()
    seen, truth = zip(*hmm.sample(100_000, seed=0))
    assert Counter(seen)["umbrella"] / 100_000 == approx(0.55, abs=0.01)
    assert (
        hmm.joint_log_prob(truth, seen)
        < hmm.joint_log_prob(hmm.viterbi(seen), seen)
        < hmm.log_likelihood(seen)
        < 0
    )
    assert hmm.smooth(seen)[50_000]["rain"] == approx(hmm.smooth(seen[49_900:50_100])[100]["rain"])
    with pytest.raises(pt.FloatRangeError, match="log_likelihood"):
        hmm.likelihood(seen)


def test_a_state_that_falls_far_behind_can_still_win():
    coins = pt.HiddenMarkovModel([0.5, 0.5], [[1, 0], [0, 1]], [[0.9, 0.1], [0.1, 0.9]])
    seen = [0] * 1000 + [1] * 1001
    assert coins.filter(seen)[-1][1] == coins.smooth(seen)[0][1] == approx(0.9)
    assert set(coins.viterbi(seen)) == {1}
    assert coins.log_likelihood(seen) == approx(1000 * math.log(0.09) + math.log(0.5))


def test_counting_labelled_sequences():
    tagged = [[("dogs", "N"), ("bark", "V"), ("bark", "N")], [("cats", "N"), ("nap", "V")]]
    hmm = pt.HiddenMarkovModel.from_sequences(tagged, pt.Laplace(), unk=True)
    assert hmm.initial["N"] == F(3, 4)
    assert hmm.transition.prob("V", "N", exact=True) == F(3, 4)
    assert hmm.emission.prob("bark", "V", exact=True) == F(2, 7)
    assert hmm.counts["emission"]["N", "dogs"] == 1
    assert hmm.viterbi(["owls", "bark"]) == ["N", "V"]
