"""How time and memory grow: each job at its usual size, and at ten times that."""

import csv
import tempfile
from functools import partial
from pathlib import Path

import probtext as pt
from benchmarks import data, language, networks
from benchmarks.harness import Job


def repeated_text(times):
    lines = data.gutenberg("train")
    return lambda _: len(
        language.kneser_ney(3, (line for _ in range(times) for line in lines)).counts[3]
    )


def fresh_text(times):
    """Each copy takes every kth word, so nearly all its trigrams are new."""
    tokens = [word for line in data.token_lists("train") for word in line]
    lines = [
        " ".join(tokens[i + j : i + 25 * k : k])
        for k in range(1, times + 1)
        for i in range(0, len(tokens), 25 * k)
        for j in range(k)
    ]
    return lambda _: len(language.kneser_ney(3, lines).counts[3])


def tfidf(times):
    texts = data.reviews()[0] * times
    return lambda _: pt.TfIdf().fit_transform(texts).shape


def partial_fits(times):
    batches = [[line] for line in data.gutenberg("test")[: 1000 * times]]

    def run(_):
        lm, vectorizer = pt.NGramModel(3), pt.TfIdf()
        for batch in batches:
            lm.partial_fit(batch)
            vectorizer.partial_fit(batch)
        return len(lm.vocabulary), len(vectorizer.terms)

    return run


def fit_csv(times):
    net, folder = networks.ours("alarm"), tempfile.TemporaryDirectory()
    with open(path := Path(folder.name, "rows.csv"), "w", newline="") as file:
        csv.writer(file).writerows([net.nodes, *zip(*net.sample(100_000 * times, seed=0).values())])
    return lambda _, keep=folder: pt.BayesianNetwork(net.edges).fit(path).parameter_count()


def sample(times):
    net = networks.ours("alarm")
    return lambda seed: len(net.sample(100_000 * times, seed=seed))


for name, prepare in {
    "Kneser-Ney trigrams, 2.3 million tokens repeated": repeated_text,
    "Kneser-Ney trigrams, 2.3 million fresh tokens": fresh_text,
    "TF-IDF, 2,000 reviews": tfidf,
    "1,000 partial fits": partial_fits,
    "fit alarm, CSV of 100,000 rows": fit_csv,
    "100,000 samples from alarm": sample,
}.items():
    for times in (1, 10):
        Job(f"scale × {times}: {name}", partial(prepare, times), repeats=1)
