import math
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import probtext as pt
from probtext.course.strategies import corpora

TEA = ["tea milk tea", "tea lemon", "rum", ""]


@given(corpora(), st.sampled_from([(1, 1), (1, 2), (2, 3)]))
def test_tfidf_matches_plain_loops(corpus, span):
    corpus = [*corpus, ["a", "b", "c"]]
    counts = [
        Counter(
            " ".join(d[i : i + n])
            for n in range(span[0], span[1] + 1)
            for i in range(len(d) - n + 1)
        )
        for d in corpus
    ]
    model = pt.TfIdf(ngram_range=span).fit(corpus)
    assert set(model.terms) == set().union(*counts)
    assert model.transform(corpus) == model.matrix
    for i, own in enumerate(counts):
        for term in model.terms:
            idf = math.log(len(corpus) / sum(term in other for other in counts))
            assert model.weight(i, term) == approx(own[term] / max(own.total(), 1) * idf)


@given(corpora(), corpora(), st.sampled_from([{}, {"max_terms": 2}, {"ngram_range": (1, 2)}]))
def test_partial_fit_equals_one_fit(first, second, settings):
    whole, pieces = (
        pt.TfIdf(**settings).fit(first + second),
        pt.TfIdf(**settings).partial_fit(first).partial_fit(second),
    )
    assert pieces.terms == whole.terms
    assert pieces.matrix == whole.matrix


@given(corpora(), st.randoms())
def test_the_size_cap_does_not_depend_on_document_order(corpus, random):
    shuffled = random.sample(corpus, len(corpus))
    assert set(pt.BagOfWords(max_terms=2).fit(corpus).terms) == set(
        pt.BagOfWords(max_terms=2).fit(shuffled).terms
    )


def test_tf_schemes_and_norms():
    def weights(**settings):
        return [pt.TfIdf(idf=None, **settings).fit(TEA).weight(0, term) for term in ("tea", "milk")]

    assert weights(tf="raw") == [2, 1]
    assert weights(tf="binary") == [1, 1]
    assert weights(tf="max") == [1, 0.5]
    assert weights(tf="log") == approx([1 + math.log(2), 1])
    assert weights(tf="raw", norm="l1") == approx([2 / 3, 1 / 3])
    assert weights(tf="raw", norm="l2") == approx([2 / 5**0.5, 1 / 5**0.5])


def test_bm25_by_hand():
    idf = math.log(1 + (4 - 2 + 0.5) / (2 + 0.5))
    expected = idf * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 1.5))
    model = pt.BM25().fit(TEA)
    assert model.weight(0, "tea") == approx(expected)
    assert model.search("tea tea", k=1) == [(0, approx(2 * expected))]


def test_document_frequency_bounds():
    assert pt.BagOfWords(min_df=2).fit(TEA).terms == ["tea"]
    assert pt.BagOfWords(max_df=0.25).fit(TEA).terms == ["milk", "lemon", "rum"]
    assert "x" in pt.BagOfWords(min_df=0.07).fit(["x"] * 7 + ["y"] * 93).terms  # 0.07 * 100 > 7


def test_unknown_terms_are_dropped_before_normalising():
    assert pt.BagOfWords().fit(TEA).transform("tea coffee milk", exact=True)[0, "tea"] == F(1, 2)


def test_character_ngrams_and_other_tokens():
    assert pt.BagOfWords(tokenizer=pt.Tokenizer(unit="char"), ngram_range=(2, 2)).fit(
        "ab a"
    ).terms == ["ab", "b ", " a"]
    assert pt.BagOfWords(ngram_range=(1, 2)).fit([[1, 2]]).terms == [1, (1, 2), 2]
    merged = pt.BagOfWords(False, ngram_range=(1, 2)).fit([["new", "york"], ["new york"]])
    assert merged.df["new york"] == 2


def test_search_and_zero_vectors():
    model = pt.TfIdf(norm="l2").fit(dict(zip("abcd", TEA)))
    assert [name for name, _ in model.search("lemon tea")] == ["b", "a"]
    assert model.search("coffee") == model.matrix.top_terms("d") == []
    assert model.matrix.top_terms("b", 1)[0][0] == "lemon"
    similarities = model.matrix.similarities()
    assert np.isfinite(similarities.to_numpy()).all()
    assert (similarities["d", "d"], similarities["a", "a"]) == (0, approx(1))
    assert similarities["a", "b"] == approx(model.cosine("a", "b"))


def test_a_large_matrix_never_turns_dense_unasked():
    matrix = pt.BagOfWords().fit_transform([[f"w{i}"] for i in range(1500)])
    with pytest.raises(pt.TooLargeError, match='output="scipy"'):
        np.asarray(matrix)
    pytest.importorskip("scipy")
    assert matrix.to_scipy().nnz == 1500


@given(
    corpora(max_sentences=6),
    st.sampled_from(["multinomial", "bernoulli"]),
    st.sampled_from([0, 1, "1/2"]),
    corpora(),
)
def test_naive_bayes_exact_equals_float(corpus, kind, delta, tests):
    model = pt.NaiveBayes(pt.Laplace(delta), kind=kind).fit(
        corpus, ["xy"[i % 2] for i in range(len(corpus))]
    )
    for test in tests:
        joint = model.joint(test, exact=True)
        assert model.joint(test) == approx(
            {label: float(p) for label, p in joint.items()}, abs=0, rel=1e-9
        )
        if any(joint.values()):
            assert sum(model.posterior(test, exact=True).values()) == 1
            assert model.predict([test]) == [joint.top(1)[0][0]]
        else:
            with pytest.raises(pt.ImpossibleEvidenceError):
                model.predict([test])


def test_naive_bayes_on_a_very_long_document():
    model = pt.NaiveBayes().fit(["good good bad", "bad bad good"], ["+", "-"])
    document = "good bad " * 50_000 + "good"
    assert model.posterior(document)["+"] == approx(0.6)
    with pytest.raises(pt.FloatRangeError, match="log_joint"):
        model.joint(document)


def test_telling_terms():
    model = pt.NaiveBayes().fit(["good good film", "bad film film"], ["+", "-"])
    assert model.telling_terms("+", 1) == [("good", approx(3))]


def test_naive_bayes_takes_count_matrices():
    texts, labels = ["a a b", "b c", "c c"], [0, 1, 1]
    expected = pt.NaiveBayes().fit(texts, labels).predict_proba(texts)
    matrix = pt.BagOfWords(normalize=False).fit_transform(texts)
    for counts in (matrix, matrix.counts, matrix.to_numpy()):
        np.testing.assert_allclose(
            pt.NaiveBayes().fit(counts, labels).predict_proba(counts), expected
        )
