"""Settles an obligation for which no one proof covers every n, by taking the sizes in parts.

1. The first few sizes are proved one by one. Most failures show there.
2. One proof is sought for all the larger n, since a claim often needs a special argument only where n is small.
3. Failing that, the dead ends of that search suggest failures among many actions. They are tried.
4. Failing that, the proof is pushed as far as it goes in bounded ranges, and is then tried once more for the rest.

Say that a claim is false from n = 200 on. Step 1 proves it for n = 2 to 5, and step 2 fails for n ≥ 6 with a solver's
model that has n ≥ 200. Step 3 confirms that failure, and then lowers its n for as long as the claim still fails.
"""

from __future__ import annotations

import itertools

from symlearn import input_limits
from symlearn.prover.attempts import LAST_TRIES, MORE_TRIES, Fails
from symlearn.prover.plans import BRIEF, MAX_UNROLLED, MODEST, SMALL_SIZES
from symlearn.prover.points import resizing
from symlearn.prover.points.probes import Probe
from symlearn.prover.settled import Settled
from symlearn.prover.ways import Ways
from symlearn.records.scopes import ranges_text
from symlearn.records.steps import Sizes

LARGEST_SAMPLED = 300  # the largest size at which a last look is taken
MAX_GUESSES = 3  # at a failure among many actions: how many are tried in a round, and how many rounds there are


class SizeBySize:
    """The work on one obligation, about a rule that does not fix n."""

    def __init__(self, ways: Ways) -> None:
        self.ways = ways
        self.attempts = ways.attempts
        self.obligation = ways.obligation

    def settle(self) -> Settled:
        """Takes the four steps. Raises `Fails` at a point where the obligation is false."""
        start = 2  # the first n that is not proved
        for size in self._small_sizes():
            if not self._prove_up_to(start, size):
                return self._leave_open(first_untried=size + 1)
            start = size + 1
        self.attempts.dead_ends.true_when_small.add(self.obligation)

        if self.ways.prove_in_general(Sizes(start)):
            return self.ways.outcome()
        obstacle = self.attempts.obstacle  # the one that the user is told of, whatever later attempts run into

        self._refute_among_many(start)

        last = self._prove_in_strides(start)
        if last >= start and self.ways.prove_in_general(Sizes(last + 1)):
            return self.ways.outcome()
        self.attempts.obstacle = obstacle
        return self._leave_open(first_untried=last + 1)

    def _small_sizes(self) -> list[int]:
        """The first few sizes, or all of them if the assumptions allow none that is too large to unroll."""
        allows_large_n = next(self.attempts.sizes(MAX_UNROLLED + 1), None) is not None
        return list(itertools.islice(self.attempts.sizes(), SMALL_SIZES if allows_large_n else None))

    def _prove_up_to(self, start: int, size: int) -> bool:
        """Whether it is proved from `start` to `size`, which is the only n among those that the assumptions allow."""
        # The ledger does not read the assumptions, so it needs a proof even for the n that they exclude.
        if start < size and not self.ways.prove_in_general(Sizes(start, size - 1)):
            return False
        return self.ways.prove_in_general(Sizes.only(size)) or self.ways.prove_unrolled(size)

    def _refute_among_many(self, start: int) -> None:
        """Raises `Fails` if a guess leads to a failure, with as few actions as can be found.

        After each failure, a proof is sought for the smaller n. If there is none, that search leaves new guesses.
        """
        smallest = None
        for _ in range(MAX_GUESSES):
            found = self._failure_near_a_guess(to_beat=smallest)
            if found is None:
                break
            found = resizing.with_fewer_actions(self.attempts.sampler, self.obligation, found, passed=start - 1)
            if smallest is None or found.point.size < smallest.point.size:
                smallest = found
            size = smallest.point.size
            none_is_smaller = size <= start or self.ways.prove_in_general(Sizes(start, size - 1), BRIEF)
            if none_is_smaller:
                break
        if smallest is not None:
            raise Fails(smallest)

    def _failure_near_a_guess(self, to_beat: Probe | None) -> Probe | None:
        """Uses up the guesses that searches have left, and tries the latest that have fewer actions than `to_beat`."""
        guesses = self.attempts.dead_ends.large_guesses.pop(self.obligation, [])
        for guess in guesses[-MAX_GUESSES:]:
            if to_beat is not None and guess.point.size >= to_beat.point.size:
                continue
            found = resizing.near(self.attempts.sampler, self.obligation, guess)
            if found is not None:
                return found
        return None

    def _prove_in_strides(self, start: int) -> int:
        """Proves ranges of n from `start` on, and returns the last n proved.

        The ranges double in length until one fails, and then halve: 6, 7–8, 9–12, not 13–20, 13–16, not 17–20, …
        """
        last, stride, is_growing = start - 1, 1, True
        while stride and last < input_limits.ACTIONS:
            end = min(last + stride, input_limits.ACTIONS)
            if self.ways.prove_in_general(Sizes(last + 1, end), MODEST):
                last = end
                if is_growing:
                    stride *= 2
            else:
                stride, is_growing = stride // 2, False
        return last

    def _leave_open(self, first_untried: int) -> Settled:
        """Says how far the proofs reach, unless a last look finds a failure."""
        obstacle = self.attempts.obstacle or "no proof for every n was found"
        reach = self.attempts.ledger.reach(self.obligation, self.ways.routes)
        self._take_a_last_look(first_untried)
        proved = tuple(itertools.takewhile(lambda size: size <= reach, self.attempts.sizes()))
        if proved:
            obstacle += f"; it holds for n = {ranges_text(proved)}"
        return Settled(sizes=proved, obstacle=obstacle)

    def _take_a_last_look(self, first_untried: int) -> None:
        """Raises `Fails` if there is a failure among many more small points, or at a few larger sizes."""
        attempts = self.attempts
        attempts.refute_by_sample(self.obligation, size_count=2, tries=int(LAST_TRIES * attempts.patience))
        for size in self._scattered_sizes(first_untried):
            attempts.refute_by_sample(self.obligation, size_count=1, tries=MORE_TRIES, start=size)
            # These searches are made for their dead ends, which may lead to a failure.
            if size <= MAX_UNROLLED // 2:
                self.ways.prove_unrolled(size, MODEST)
            else:
                self.ways.prove_in_general(Sizes.only(size), MODEST)

    def _scattered_sizes(self, first: int) -> list[int]:
        """The allowed sizes at or just after `first`, the next n, and a few multiples of it."""
        multiples = [times * first for times in (2, 10, 50) if times * first <= LARGEST_SAMPLED]
        allowed = (next(self.attempts.sizes(start), None) for start in (first, first + 1, *multiples))
        return list(dict.fromkeys(size for size in allowed if size is not None))
