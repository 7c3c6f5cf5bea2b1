"""Fill in each function. Every one but `clean` is given text that is already clean."""

ALPHABET = " abcdefghijklmnopqrstuvwxyz"


def clean(text):
    """The text in the alphabet's characters, with no two spaces in a row."""
    raise NotImplementedError("part 1 is not done yet")


def count_trigrams(text):
    """A dict from (a, b, c) to its count."""
    raise NotImplementedError("part 2 is not done yet")


def trigram_prob(text, c, context):
    """The add-one estimate of P(c | context), where the context is two characters."""
    raise NotImplementedError("part 3 is not done yet")


def generate(text, start, uniforms):
    """The start, and then one character for each number in `uniforms`."""
    raise NotImplementedError("part 4 is not done yet")


def posterior(texts, passage):
    """A dict from author to P(author | passage). `texts` maps each author to their text."""
    raise NotImplementedError("part 5 is not done yet")
