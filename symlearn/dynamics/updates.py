"""A learner's formulas as `Program`s, since they run at every step."""

from collections.abc import Sequence
from functools import cached_property, partial

from symlearn.dynamics.observations import Observations
from symlearn.dynamics.players import Player, State
from symlearn.floating import wide
from symlearn.floating.arrays import Array, labels
from symlearn.floating.programs import Program, Recorded, Recorder
from symlearn.rules.behaviour import Behaviour


class Updates:
    """Tomorrow's state as the rule's formulas give it, with no check that it is defined."""

    def __init__(self, player: Player) -> None:
        self.player, self.size = player, player.side.size
        self._actions = range(1, self.size + 1)
        self._update = self._recorded_update()

    def after(self, state: State, seen: Observations, shape: tuple[int, ...]) -> State:
        """For observations of this shape, in which each variable then ends."""
        inputs = dict(self.player.variables(state))
        for member, (played, paid) in enumerate(seen.members):
            inputs[f"action {member}"], inputs[f"payoff {member}"] = labels(played), paid
        if seen.forgone is not None:
            inputs["forgone payoffs"] = seen.forgone
        entries = self._update(inputs)
        shares, place = wide.in_floats(entries[: self.size], shape), self.size
        memory = {}
        for name in self.player.rule.updates:
            is_per_action = self.player.rule.state[name]
            count = self.size if is_per_action else 1
            table = wide.settled(wide.stacked(entries[place : place + count], shape), wide.FLOAT_BITS)
            memory[name], place = table if is_per_action else table[0], place + count
        return State(shares, memory)

    def chosen(self, state: State) -> Array:
        """The strategy that `choose` gives for the rest of the state."""
        return wide.in_floats(self._choice(self.player.variables(state)), state.shares.shape[1:])

    @cached_property
    def _choice(self) -> Program:
        recorder = Recorder(self.size)
        return Program(recorder, list(map(self.player.recorded(recorder).sigma, self._actions)))

    def _recorded_update(self) -> Program:
        recorder, model = Recorder(self.size), self.player.rule.model
        behaviour = self.player.recorded(recorder)
        draws: list[Recorded] = []
        for member in range(model.observes.size):
            draws += [recorder.given_action(f"action {member}"), recorder.given(f"payoff {member}")]
        played, *rest = draws
        if model.observes.forgone:
            entries = partial(self._entries, behaviour, [*rest, recorder.vector(recorder.given("forgone payoffs"))])
        else:
            entries = partial(self._entries, behaviour, rest)
        if not model.response.is_literal:
            return Program(recorder, entries(played))
        tomorrow = entries(1)  # a literal matrix is looked up for one action at a time
        for action in self._actions[1:]:
            was_played = recorder.compare("==", played, action)
            pairs = zip(entries(action), tomorrow, strict=True)
            tomorrow = [recorder.record("choice", was_played, new, old) for new, old in pairs]
        return Program(recorder, tomorrow)

    def _entries(self, behaviour: Behaviour, also_seen: Sequence[object], played: Recorded) -> list[Recorded]:
        """Every number of tomorrow's state: the strategy, and then each variable that is updated."""
        scope = behaviour.learn(played, *also_seen)
        entries: list[Recorded] = []
        for name in ("sigma", *self.player.rule.updates):
            entries += map(scope[name], self._actions) if callable(scope[name]) else [scope[name]]
        return entries
