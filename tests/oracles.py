"""Plain-loop versions of the fast algorithms, straight from their definitions."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod


def ngram_counts(corpus, order, boundaries):
    counts = Counter()
    for sentence in corpus:
        tokens = ["<s>", *sentence, "</s>"] if boundaries else sentence
        for i in range(len(tokens) - order + 1):
            if tokens[i + order - 1] != "<s>":
                counts[tuple(tokens[i : i + order])] += 1
    return counts


def laplace(corpus, context, word, delta, m):
    """With n - 1 start markers written out, as the textbook pads."""
    count = total = 0
    for sentence in corpus:
        tokens = ["<s>"] * len(context) + sentence + ["</s>"]
        for i in range(len(context), len(tokens)):
            if tuple(tokens[i - len(context) : i]) == context:
                total += 1
                count += tokens[i] == word
    return Fraction(count + delta) / (total + delta * m)


def backed_off(corpus, n, method, context, word, m):
    """Witten-Bell, absolute discounting or Kneser-Ney, with boundaries and a discount of 3/4."""
    counts = ngram_counts(corpus, len(context) + 1, True)
    if method == "kneser-ney" and len(context) + 1 < n and context[:1] != ("<s>",):
        counts = Counter(gram[1:] for gram in ngram_counts(corpus, len(context) + 2, True))
    lower = backed_off(corpus, n, method, context[1:], word, m) if context else Fraction(1, m)
    seen = {gram[-1]: c for gram, c in counts.items() if gram[:-1] == context}
    if not seen:
        return lower
    c, total, types, d = seen.get(word, 0), sum(seen.values()), len(seen), Fraction(3, 4)
    if method == "witten-bell":
        return (c + types * lower) / (total + types)
    return (max(c - d, 0) + d * types * lower) / total


def joint(net):
    """Every full assignment, with its probability."""
    for states in product(*net.states.values()):
        x = dict(zip(net.nodes, states))
        factors = (net.cpt(n).prob(x[n], [x[p] for p in net.parents(n)], exact=True) for n in x)
        yield x, prod(factors)


def probability(net, event):
    return sum(p for x, p in joint(net) if event.items() <= x.items())


def reachable(matrix):
    size = len(matrix)
    reach = [[i == j or matrix[i][j] > 0 for j in range(size)] for i in range(size)]
    for k, i, j in product(range(size), repeat=3):
        reach[i][j] = reach[i][j] or (reach[i][k] and reach[k][j])
    return reach


def byte_pair_merges(chunks, most):
    """Count every pair again before each merge."""
    words, merges = [list(chunk.encode()) for chunk in chunks], []
    for new in range(256, 256 + most):
        pairs = Counter((w[i], w[i + 1]) for w in words for i in range(len(w) - 1))
        if not pairs:
            break
        best = min(pairs, key=lambda pair: (-pairs[pair], pair))
        merges.append(best)
        for word in words:
            i = 0
            while i < len(word) - 1:
                if (word[i], word[i + 1]) == best:
                    word[i : i + 2] = [new]
                i += 1
    return merges
