"""Count shards of a corpus on Dask workers, and add the tables up into one model.

Usage: python examples/count_on_dask.py   (it needs dask[bag])
"""

from pydoc_data.topics import topics

import dask.bag

import probtext as pt


def count(shard):
    return pt.NGramModel(3, boundaries=True).fit(shard).counts


def add(parts):
    parts = list(parts)
    return {order: sum(part[order] for part in parts) for order in parts[0]}


if __name__ == "__main__":
    sentences = [s for text in topics.values() for s in pt.sentences(text)]
    counts = dask.bag.from_sequence(sentences, npartitions=4).reduction(count, add).compute()
    settings = {"boundaries": True, "tokenizer": pt.tokenize}
    model = pt.NGramModel.from_counts(counts, pt.KneserNey(), **settings)
    single = pt.NGramModel(3, pt.KneserNey(), **settings).fit(sentences)
    print(f"{len(model.counts[3]):,} different trigrams")
    print("Same counts as one fit:", model.counts == single.counts)
