"""The printed arithmetic of every derivation is read back and evaluated independently."""

import math
import re
from fractions import Fraction

import pytest
from helpers import FOXES, GROOT, TRUE_MODELS
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from samples import ARPA, written

import probtext as pt
from probtext import course
from probtext.course.strategies import chains, corpora, networks

NUMBER = r"\d+(?:\.\d+)?(?:e[-+]?\d+)?"
FUNCTIONS = {"ln": math.log, "exp": math.exp, "sqrt": math.sqrt, "max": max, "F": Fraction}


def evaluate(text):
    """The value of a line that is only arithmetic, or None if it has symbols."""
    if re.search(r"[^-+×/^(), ]", re.sub(rf"\b(?:ln|exp|sqrt|max)\(|{NUMBER}", "", text)):
        return None
    return eval(re.sub(NUMBER, r"F('\g<0>')", text).replace("×", "*").replace("^", "**"), FUNCTIONS)


def printed(derivation):
    """Each equation's name and the value of its arithmetic, which must match its printed result."""
    results = {}
    for block in re.findall(r"```text\n(.*?)\n```", derivation.to_markdown(), re.DOTALL):
        for equation in block.split("\n\n"):
            name, *parts = re.split(r" ([=≈]) ", " ".join(equation.split()))
            lines = [(sign, evaluate(text)) for sign, text in zip(parts[::2], parts[1::2])]
            lines = [(sign, value) for sign, value in lines if value is not None]
            first, exact = lines[0][1], lines[0][0] == "="
            for sign, value in lines[1:]:
                exact &= sign == "="
                assert value == (
                    first
                    if exact and isinstance(first, Fraction)
                    else approx(first, rel=6e-4, abs=1e-9 * (not value))
                )
            results[name] = first
    return results


def near(value):
    return approx(float(value), rel=2e-4, abs=0 if value else 1e-9)


def check(model, question, *args, **kwargs):
    """The derivation's equations, once its value is known to be the plain answer."""
    try:
        expected = getattr(model, question)(*args, **kwargs)
    except (pt.UndefinedProbabilityError, pt.ImpossibleEvidenceError) as error:
        with pytest.raises(type(error)):
            getattr(model.explain, question)(*args, **kwargs)
        assume(False)
    derivation = getattr(model.explain, question)(*args, **kwargs)
    assert derivation.value == expected
    assert len(str(derivation)) < 40_000
    return printed(derivation), expected


def check_last(model, question, *args, **kwargs):
    equations, expected = check(model, question, *args, **kwargs)
    assert float(list(equations.values())[-1]) == near(expected)


def check_each(equations, name, expected):
    for label, value in expected.items():
        assert float(equations.get(name.format(label), 0)) == near(value)


def test_the_flavour():
    assert str(pt.NGramModel(2, pt.Laplace()).fit(GROOT).explain.prob("i", given="groot")) == (
        "P(i | groot) = (c(groot i) + 1) / (c(groot ·) + m)\n"
        "             = (12 + 1) / (13 + 5)\n"
        "             = 13/18 ≈ 0.7222"
    )


sentences = st.lists(st.sampled_from("abcd"), min_size=1, max_size=11)


@given(
    corpora(),
    st.integers(1, 3),
    st.sampled_from([pt.MLE(), pt.StupidBackOff(), *TRUE_MODELS]),
    st.booleans(),
    sentences,
)
def test_language_models(corpus, n, smoothing, boundaries, sentence):
    lm = pt.NGramModel(n, smoothing, boundaries, unk=True).fit(corpus)
    check_last(lm, "prob", sentence[-1], sentence[:-1], exact=True)
    check_last(lm, "sentence_prob", sentence)
    if lm.sentence_prob(sentence):
        check_last(lm, "sentence_log_prob", sentence)
        if smoothing != pt.StupidBackOff():
            check_last(lm, "perplexity", [sentence, corpus[0]])


def test_an_arpa_model(tmp_path):
    lm = pt.read_arpa(written(tmp_path, ARPA))
    for word in ("tea", "</s>"):
        check_last(lm, "prob", word, "<s>")
    check_last(lm, "perplexity", "tea tea")


weightings = st.builds(
    pt.TfIdf,
    tf=st.sampled_from(["normalized", "raw", "binary", "log", "max"]),
    idf=st.sampled_from(["plain", "smooth", None]),
    base=st.sampled_from([math.e, 2, 10]),
    norm=st.sampled_from([None, "l1", "l2"]),
)


@given(
    corpora("abcdefghijkl", max_length=14),
    weightings | st.builds(pt.BM25) | st.builds(pt.BagOfWords),
)
def test_weights_and_cosines(corpus, model):
    model.fit(corpus)
    check_last(model, "weight", 0, corpus[-1][0])
    check_last(model, "cosine", 0, len(corpus) - 1)


@given(
    corpora("abcdefghijkl"),
    st.sampled_from(["multinomial", "bernoulli"]),
    st.sampled_from([0, 1, 0.5]),
    sentences,
)
def test_naive_bayes(corpus, kind, delta, document):
    model = pt.NaiveBayes(pt.Laplace(delta), kind=kind).fit(
        corpus, ["xy"[i % 2] for i in range(len(corpus))]
    )
    check_last(model, "term_prob", corpus[0][0], "x")
    equations, expected = check(model, "posterior", document)
    check_each(equations, "P({} | document)", expected)
    check(model, "predict", [document])


@given(chains(max_states=5), st.integers(1, 6), st.data())
def test_chains(chain, n, data):
    equations, expected = check(chain, "step", 0, n)
    check_each(equations, f"p_{n}({{}})", expected)
    check_last(
        chain,
        "path_prob",
        data.draw(st.lists(st.sampled_from(list(chain.states)), min_size=1, max_size=12)),
    )
    equations, expected = check(chain, "hitting_times", 0)
    check_each(equations, "t({})", {s: t for s, t in expected.items() if t < math.inf})
    if len(chain.recurrent_classes()) == 1:
        equations, expected = check(chain, "stationary")
        check_each(equations, "π({})", expected)
    if chain.transient_classes():
        equations, expected = check(chain, "absorption_times")
        check_each(equations, "t({})", expected)
        equations, expected = check(chain, "absorption_probabilities")
        for state in expected.rows:
            check_each(equations, f"B({state}, {{}})", expected[state])


def test_a_chain_with_more_states_than_are_shown():
    chain = (
        pt.NGramModel(2, pt.Laplace())
        .fit(" ".join(f"w{i * i % 41}" for i in range(99)))
        .to_markov_chain()
    )
    equations, expected = check(chain, "stationary")
    assert float(equations[f"π({expected.top(1)[0][0]})"]) == near(expected.top(1)[0][1])
    assert "Only 8 of the 21" in str(chain.explain.stationary())
    check_last(chain, "prob", "w1", "w0")


@given(networks(), st.sampled_from(["elimination", "enumeration"]), st.booleans())
def test_networks(net, method, observed):
    first, last = net.nodes[0], net.nodes[-1]
    evidence = {last: 0} if observed and first != last else {}
    asked = first if evidence else last
    equations, expected = check(net, "query", asked, evidence, method=method)
    check_each(
        equations, f"P({asked}={{}} | {last}=0)" if evidence else f"P({asked}={{}})", expected
    )
    check_last(net, "prob", {asked: 1}, evidence, method=method)
    check_last(net, "prob", dict.fromkeys(net.nodes, 0))
    if first != last:
        check(net, "d_separated", first, last, net.nodes[1:-1:2])


def test_a_fitted_entry():
    net = pt.BayesianNetwork([("A", "B")]).fit({"A": [0, 0, 1], "B": [1, 1, 0]}, pt.Laplace())
    assert "(0 + 1) / (2 + 2)" in str(net.cpt("B").explain.prob(0, given={"A": 0}))
    check_last(net.cpt("A"), "prob", 0)


def test_d_separation_gives_its_reason():
    explain = course.burglary().explain
    assert "Alarm is a collider, and has an observed descendant" in str(
        explain.d_separated("Burglary", "Earthquake", "JohnCalls")
    )
    assert "JohnCalls ← Alarm → MaryCalls is blocked" in str(
        explain.d_separated("JohnCalls", "MaryCalls", "Alarm")
    )


@given(st.lists(st.sampled_from(["umbrella", "none"]), min_size=1, max_size=40))
def test_hidden_markov_models(seen):
    hmm = course.umbrella_world()
    check_last(hmm, "likelihood", seen)
    for question, letter in (("forward", "α"), ("viterbi_table", "v")):
        equations, expected = check(hmm, question, seen)
        for t in expected.rows[:6]:
            check_each(equations, f"{letter}_{t}({{}})", expected[t])
    equations, path = check(hmm, "viterbi", seen)
    assert float(equations["P(best path, observations)"]) == near(hmm.joint_prob(path, seen))


def test_long_derivations_say_that_they_are_shortened():
    lm = pt.NGramModel(2, pt.Laplace()).fit(FOXES)
    assert "[29,994 more terms]" in str(lm.explain.perplexity([FOXES[0]] * 10_000))
    chain = course.land_of_oz().unroll(60, "rain")
    assert "steps like these are left out" in str(chain.explain.query("X60"))


def test_long_lines_wrap():
    text = str(pt.MarkovChain([["1/9"] * 9] * 9).explain.hitting_times(0))
    assert max(map(len, text.splitlines())) <= 100


def test_a_distant_trail_is_still_shown():
    edges = [((i, a), (i + 1, b)) for i in range(30) for a in range(3) for b in range(3)]
    working = pt.BayesianNetwork(edges).explain.d_separated(
        (0, 0), (30, 0), [(9, a) for a in range(3)]
    )
    assert "is blocked" in " ".join(str(working).split())
