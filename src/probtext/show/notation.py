"""Writing a term down, in plain text or in LaTeX."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from probtext.show.terms import Symbol, Term
from probtext.show.text import MATH_SYMBOLS, decimal_text, is_short, label_text, latex

# How tightly each kind of thing binds. A looser thing inside a tighter one needs brackets.
SUM, PRODUCT, RATIO, POWER, ATOM = range(5)
BINDING = {"+": SUM, "-": SUM, "×": PRODUCT, "/": RATIO, "^": POWER}


def is_exact(value: Any) -> bool:
    """Whether a value is printed in full."""
    return (isinstance(value, Fraction) and is_short(value)) or value == 0


def terminates(value: Any) -> bool:
    """Whether a value is a short decimal."""
    return isinstance(value, Fraction) and 10**15 % value.denominator == 0


class Plain:
    """Plain text. With `decimals`, 3/10 is written 0.3."""

    def __init__(self, decimals: bool = False) -> None:
        self.decimals = decimals

    def symbol(self, name: Symbol) -> str:
        return name.template.format(*map(label_text, name.labels))

    def decimal(self, text: str) -> str:
        return text

    def brackets(self, text: str) -> str:
        return f"({text})"

    def call(self, function: str, arguments: list[str]) -> str:
        return function + self.brackets(", ".join(arguments))

    def ratio(self, top: int, bottom: int) -> tuple[str, int]:
        return f"{top}/{bottom}", RATIO

    def binary(self, operation: str, left: tuple[str, int], right: tuple[str, int]) -> str:
        binding = BINDING[operation]
        least_left = POWER if operation == "/" else ATOM if operation == "^" else binding
        least_right = {"+": SUM, "-": PRODUCT, "×": PRODUCT, "/": POWER, "^": ATOM}[operation]
        a = left[0] if left[1] >= least_left else self.brackets(left[0])
        b = right[0] if right[1] >= least_right else self.brackets(right[0])
        return f"{a}^{b}" if operation == "^" else f"{a} {self.sign(operation)} {b}"

    def sign(self, operation: str) -> str:
        return operation

    def number(self, value: Any, digits: int = 6) -> tuple[str, int]:
        if not is_exact(value):
            text = decimal_text(value, digits)
            written = self.decimal(text), PRODUCT if self.decimal(text) != text else ATOM
        elif value == int(value):
            written = str(int(value)), ATOM
        elif self.decimals and terminates(value):
            written = f"{Decimal(repr(float(value))):f}", ATOM
        else:
            written = self.ratio(value.numerator, value.denominator)
        return (written[0], SUM) if value < 0 else written

    def term(self, term: Term, symbols: bool) -> tuple[str, int]:
        """The term with its symbols or with its numbers, and how tightly it binds."""
        if not term.operation:
            return (
                (self.symbol(term.name), ATOM) if symbols and term.name else self.number(term.value)
            )
        parts = [self.term(part, symbols) for part in term.parts]
        if term.operation not in BINDING:
            return self.call(term.operation, [text for text, _ in parts]), ATOM
        written = self.binary(term.operation, *parts)
        if term.operation == "-" and term.parts[0].is_constant(0):
            written = written.replace("0 - ", "-", 1)
        return written, BINDING[term.operation]

    def pieces(self, term: Term, symbols: bool) -> list[str]:
        """The term, split before each of its outermost signs, where a long line may break."""
        if term.operation not in ("+", "×"):
            return [self.term(term, symbols)[0]]
        left = term.parts[0]
        whole = self.term(term, symbols)[0]
        head = self.pieces(left, symbols) if left.operation == term.operation else None
        if head is None:
            text, binding = self.term(left, symbols)
            head = [text if binding >= BINDING[term.operation] else self.brackets(text)]
        return [*head, whole[len(" ".join(head)) + 1 :]]


class Latex(Plain):
    """LaTeX's maths mode."""

    def symbol(self, name: Symbol) -> str:
        def translate(match: re.Match[str]) -> str:
            text = match.group()
            if text.startswith("_"):
                return rf"_{{{{\mathrm{{{{{text[1:]}}}}}}}}}"
            if text[0] == "[":
                return rf"\text{{{{{text}}}}}"
            if len(text) > 1 and text.isalpha():
                return rf"\mathrm{{{{{text}}}}}"
            return {" | ": r" \mid ", " ": r"\ "}.get(text) or MATH_SYMBOLS.get(text, text)

        template = re.sub(r"\[[^]]*]|_[a-zA-Z0-9]+|[a-zA-Z]{2,}| \| |.", translate, name.template)
        return template.format(*(rf"\text{{{latex(label_text(x))}}}" for x in name.labels))

    def decimal(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        return (
            rf"{digits} \times 10^{{{int(exponent)}}}"
            if exponent
            else text.replace("inf", r"\infty")
        )

    def brackets(self, text: str) -> str:
        return rf"\left({text}\right)"

    def call(self, function: str, arguments: list[str]) -> str:
        if function == "sqrt":
            return rf"\sqrt{{{arguments[0]}}}"
        return "\\" + super().call(function, arguments)

    def ratio(self, top: int, bottom: int) -> tuple[str, int]:
        return rf"\frac{{{top}}}{{{bottom}}}", RATIO

    def binary(self, operation: str, left: tuple[str, int], right: tuple[str, int]) -> str:
        if operation == "/":
            return rf"\frac{{{left[0]}}}{{{right[0]}}}"
        if operation == "^":
            return super().binary("^", left, (f"{{{right[0]}}}", ATOM))
        return super().binary(operation, left, right)

    def sign(self, operation: str) -> str:
        return r"\times" if operation == "×" else operation
