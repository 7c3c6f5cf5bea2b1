"""The errors that probtext raises. Each says what was wrong, where, and what to do."""

import importlib
from collections.abc import Collection
from itertools import islice
from typing import Any


class ProbtextError(Exception):
    """The base of every probtext error."""


class InputError(ProbtextError, ValueError):
    """A value breaks a rule, such as a negative count or a row that does not sum to 1."""


class InputTypeError(InputError, TypeError):
    """A value is the wrong kind of thing, such as a path where text was meant."""


class UnknownLabelError(InputError, KeyError):
    """A word, state, variable or axis that the model does not have."""

    __str__ = Exception.__str__  # KeyError would print the message in quotes


class NotFittedError(InputError):
    """A model was asked a question before `fit`."""


class ImmutableError(ProbtextError, AttributeError):
    """An attempt to change a table, a result or a model's settings in place."""


class UndefinedProbabilityError(ProbtextError, ZeroDivisionError, ValueError):
    """The answer is 0/0: its context was never seen."""


class ImpossibleEvidenceError(ProbtextError, ZeroDivisionError, ValueError):
    """The evidence has probability 0, so nothing can be conditioned on it."""


class FloatRangeError(ProbtextError, FloatingPointError):
    """The answer is too small or too large for a float."""


class ConvergenceError(ProbtextError, RuntimeError):
    """An iteration or a sampler did not reach an answer that can be trusted."""


class TooLargeError(InputError):
    """The job is past one of the limits in `probtext.limits`."""


class FileFormatError(InputError):
    """A file is damaged, or is not of the kind expected."""


class FileAccessError(ProbtextError, OSError):
    """A file could not be read or written."""


class MissingFileError(FileAccessError, FileNotFoundError):
    """A file or folder does not exist."""


class MissingExtraError(ProbtextError, ImportError):
    """An optional package is needed."""


def brief(value: object, width: int = 60) -> str:
    """A repr that is short enough for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python will not print an integer of thousands of digits
        return "a very long number"
    return text if len(text) <= width else text[: width - 1] + "…"


def listing(values: Collection[Any], most: int = 10) -> str:
    """The first few values, and how many more there are."""
    shown = ", ".join(brief(value) for value in islice(values, most))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def suggestion(value: object, known: Collection[Any]) -> str:
    """' Did you mean ...?' if a known label is spelt nearly like `value`, or else ''."""
    from difflib import get_close_matches

    wanted = value.casefold() if isinstance(value, str) else brief(value).casefold()
    spellings = {str(label).casefold(): label for label in islice(known, 100_000)}
    # Slips seldom change both ends of a word, and skipping the rest keeps this quick.
    likely = [s for s in spellings if s[:1] == wanted[:1] or s[-1:] == wanted[-1:]]
    close = get_close_matches(wanted[:100], likely, n=1, cutoff=0.7)
    return f" Did you mean {brief(spellings[close[0]])}?" if close else ""


def unknown_label(
    value: object, known: Collection[Any], what: str, remedy: str = ""
) -> UnknownLabelError:
    """The error for a label that is not among the `known` ones."""
    choices = f" The choices are {listing(known)}." if 0 < len(known) <= 30 else ""
    parts = [f"{brief(value)} is not {what}.{choices}{suggestion(value, known)}", remedy]
    return UnknownLabelError(" ".join(filter(None, parts)))


def import_extra(module: str, extra: str) -> Any:
    """Import an optional package, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs {module.partition('.')[0]}. Install probtext's {extra!r} extra: "
            f'in a checkout, run pip install ".[{extra}]".'
        ) from error
