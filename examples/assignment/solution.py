"""A solution. Every function but `clean` is given text that is already clean."""

import math
import re
from collections import Counter

ALPHABET = " abcdefghijklmnopqrstuvwxyz"


def clean(text):
    """The text in the alphabet's characters, with no two spaces in a row."""
    kept = re.sub(r"[^a-z ]", "", re.sub(r"\s", " ", text.lower()))
    return re.sub(" +", " ", kept)


def count_trigrams(text):
    """A dict from (a, b, c) to its count."""
    return Counter(zip(text, text[1:], text[2:]))


def trigram_prob(text, c, context):
    """The add-one estimate of P(c | context), where the context is two characters."""
    counts = count_trigrams(text)
    total = sum(counts[(*context, x)] for x in ALPHABET)
    return (counts[(*context, c)] + 1) / (total + len(ALPHABET))


def generate(text, start, uniforms):
    """The start, and then one character for each number in `uniforms`."""
    written = start
    for u in uniforms:
        cumulative = 0
        for c in ALPHABET:
            cumulative += trigram_prob(text, c, written[-2:])
            if u < cumulative:
                break
        written += c
    return written


def posterior(texts, passage):
    """A dict from author to P(author | passage). `texts` maps each author to their text."""
    logs = {}
    for author, text in texts.items():
        counts = Counter(text)
        logs[author] = sum(math.log((counts[c] + 1) / (len(text) + len(ALPHABET))) for c in passage)
    weights = {author: math.exp(x - max(logs.values())) for author, x in logs.items()}
    return {author: weight / sum(weights.values()) for author, weight in weights.items()}
