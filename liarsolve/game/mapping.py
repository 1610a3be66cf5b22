"""A read-only mapping keyed by action."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, Generic, TypeVar

from liarsolve.errors import InputError, MissingActionError
from liarsolve.game.bids import Action, Bid
from liarsolve.game.notation import ActionLike, read_action
from liarsolve.game.rules import Rules, wilds_go_off

V = TypeVar("V")


class ActionMap(Mapping[Action, V], Generic[V]):
    """Values by action, which may be looked up by text too. Give the items in rank order."""

    def __init__(
        self, rules: Rules, items: Mapping[Action, V] | Iterable[tuple[Action, V]]
    ) -> None:
        self.rules = rules
        self._values: dict[Action, V] = dict(items)

    def __getitem__(self, key: ActionLike) -> V:
        try:
            return self._values[key]  # type: ignore[index]
        except (KeyError, TypeError):  # text, or something that cannot be hashed
            pass
        try:
            action = read_action(self.rules, key)
        except InputError as error:
            raise MissingActionError(str(error)) from None
        if action not in self._values and isinstance(action, Bid) and wilds_go_off(self.rules):
            # The earlier bids settle the flag, so nobody has to give it.
            twin = Bid(action.count, action.face, not action.zhai or action.face != self.rules.wild)
            action = twin if twin in self._values else action
        if action not in self._values:
            raise MissingActionError(f"'{action}' is not among the actions here.")
        return self._values[action]

    def __iter__(self) -> Iterator[Action]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr({str(action): value for action, value in self.items()})

    def to_dict(self) -> dict[str, Any]:
        """Text keys and plain values, ready for JSON. Numbers become floats."""
        return {
            str(action): float(value) if isinstance(value, Real) else value
            for action, value in self.items()
        }
