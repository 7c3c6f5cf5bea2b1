"""Sentence splitting by rule: final punctuation, unless what surrounds it says otherwise."""

import re

from probtext.text.tokenizer import not_text

# These stand before a name or an example, so they never end a sentence.
_NEVER_FINAL = """
mr mrs ms messrs mme mlle dr prof rev fr hon gen col capt lt sgt sen rep gov pres st mt
e.g i.e cf vs viz z.b bzw
"""
# These may end a sentence, but not where a number or a lower-case word follows.
_SOMETIMES_FINAL = """
etc al inc ltd co corp jr sr esq dept univ approx ca no nos vol vols ch sec art fig figs eq pp ed
jan feb mar apr jun jul aug sep sept oct nov dec ave rd blvd ft lb oz min hr
"""
# After "U.S." or "p.m." a capital proves little, but these words seldom continue a name.
_OPENERS = "The A An It He She They We I You This That There Then But And In On If So What Why How"
NEVER_FINAL, SOMETIMES_FINAL = set(_NEVER_FINAL.split()), set(_SOMETIMES_FINAL.split())
OPENERS = set(_OPENERS.split())

_CLOSERS = r"""["'”’»)\]」』_*]*"""
_END = re.compile(
    rf"(?<![.!?…])(?P<stop>[.!?…]++){_CLOSERS}(?=\s)|[。！？।॥؟۔]+{_CLOSERS}|\n[^\S\n]*+\n"
)
_WORD_BEFORE = re.compile(r"(?<![\w.'’])[\w.]+$")
_WORD_AFTER = re.compile(r"\s*[^\w\s]{0,5}_?(\w*)")


def sentences(text: str) -> list[str]:
    """The sentences of a text. A blank line also ends one.

    >>> sentences("Dr. Watson left at 9 p.m. on Friday. Why?")
    ['Dr. Watson left at 9 p.m. on Friday.', 'Why?']
    """
    if not isinstance(text, str):
        raise not_text(text)
    text = text.replace("\r\n", "\n")
    cuts = [end.end() for end in _END.finditer(text) if _ends_sentence(text, end)]
    pieces = (text[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(text)]))
    return [piece for piece in pieces if piece]


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    stop = end["stop"]
    if stop is None:
        return True
    after = _WORD_AFTER.match(text, end.end())
    following = after[1] if after else ""
    continues = following[:1].islower()
    if stop != "." or end[0] != stop:
        # "Stop!" she said, and a pause... both go on. A bare ! or ? does not.
        return not continues or (end[0] == stop and stop[-1] in "!?")
    before = _WORD_BEFORE.search(text[max(0, end.start() - 20) : end.start()])
    word = before[0] if before else ""
    if word.lower() in NEVER_FINAL:
        return False
    if word.lower() in SOMETIMES_FINAL:
        return not (continues or following[:1].isdigit())
    if re.fullmatch(r"(?:[^\W\d]{1,2}\.)+[^\W\d]", word):  # U.S., p.m., Ph.D.
        return following in OPENERS
    if len(word) == 1 and word.isupper() and word != "I":  # an initial, as in J. Smith
        return following in OPENERS and len(following) > 1
    return not (word == "p" and following[:1].isdigit())
