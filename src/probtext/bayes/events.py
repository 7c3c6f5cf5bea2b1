"""Events that are given as a predicate, such as lambda x: x["B"] + x["C"] == 1."""

from collections.abc import Callable, Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from probtext.bayes.enumeration import check_terms
from probtext.bayes.tables import Evidence, Tables

Predicate = Callable[[Mapping[Any, Any]], object]


class _Undecided(BaseException):
    """The predicate read a variable that has no state yet. It passes `except Exception`."""


class _Case(Mapping[Any, Any]):
    def __init__(self, tables: Tables, states: Evidence) -> None:
        self._tables, self._states = tables, states

    def __getitem__(self, name: Any) -> Any:
        variable = self._tables.dag.nodes.require(name, "a variable")
        if variable not in self._states:
            raise _Undecided(variable)
        return self._tables.states[variable][self._states[variable]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._tables.dag.nodes)

    def __len__(self) -> int:
        return len(self._tables.dag.nodes)


def holds(event: Predicate | Evidence, tables: Tables, case: Evidence) -> bool:
    if callable(event):
        return bool(event(_Case(tables, case)))
    for variable in event:
        if variable not in case:
            raise _Undecided(variable)
    return all(case[variable] == state for variable, state in event.items())


def truth_table(
    tables: Tables, event: Predicate | Evidence, given: Predicate | Evidence, fixed: Evidence
) -> tuple[list[int], list[bool], list[bool]]:
    """The variables that the two events read and, for each case of them, whether each holds.

    The variables are found by trying: whenever another is read, the table starts again with it.
    """
    variables: list[int] = []
    while True:
        check_terms(
            prod(tables.sizes[v] for v in variables), "This event", "Let it read fewer variables."
        )
        both, condition = [], []
        try:
            for states in product(*(range(tables.sizes[v]) for v in variables)):
                case = {**fixed, **dict(zip(variables, states))}
                condition.append(holds(given, tables, case))
                both.append(condition[-1] and holds(event, tables, case))
        except _Undecided as undecided:
            variables.append(undecided.args[0])
        else:
            return variables, both, condition
