"""The solver's tuning. None of it bears on the certificate, only on how soon it is tight.

Fees, thresholds and the idle reach are relative to the error, so the tree widens as that falls.
"""

import math
from dataclasses import dataclass

# Work. Slices that are longer waste less on hand-overs, and answer Ctrl-C and limits later.
WORK_SLICE = 10**6  # units of work that take a few milliseconds
SHARED_PACE = WORK_SLICE // 4  # an iteration with less work is not worth a second thread
PAIRED_PACE = WORK_SLICE // 30  # nor, with less than this, is a second trainer
MEETING_ITERATIONS = 13  # two trainers meet this often: fresher errors, or fewer idle waits ...
MEETING_SHARE = 50  # ... or later after one such part of the work so far ...
MEETING_WORK = 100 * WORK_SLICE  # ... but within this
BRANCHES = 128  # the most subtrees that are swept apart: a more even load, or less overhead
BRANCH_SHARE = 24  # a branch is at most one such part of the tree
LONGEST_ROUND = 200  # iterations between surveys: fewer surveys, or quicker growth
CAPACITY = 1.75  # the rows that are allocated for each live node: less packing, or less memory

ESTIMATE_ERROR = 1e-5  # far more than float32 is off by; any nearer the target, certify to be sure

# Giving up. More patience rarely finds more, and wastes the user's time when it does not.
PROGRESS = 0.95  # a step forward brings the error below this share of its record
STALL_GROWTH = 3  # without a step, a solve stalls once its work has grown this many times ...
STALL_WORK = 300 * WORK_SLICE  # ... and by this much more ...
STALL_ROUNDS = 60  # ... over this many rounds
STALL_RENEWAL = 5  # lower floors may stretch that work this many times, and no further

# Learning
CURRENT_WEIGHT = 1e-7  # of the current strategy in the average: it serves hands that never came by
COPIED_REGRET = 0.3  # what a copied subtree keeps of its regrets: steadier, or freer to differ
SMALL_BIDS = 12  # up to here the whole tree is swept, which doubles in cost with each bid
EVEN_START = 1e-6  # a little regret for every action: a whole tree learns sooner from even play

# A seed. Larger numbers find equilibria that differ more, and take longer over it.
SEED_REGRET = 0.1  # the most that an action of the first tree starts with
SEED_SPREAD = 1.5  # the most by which an action's threshold is multiplied or divided

# The survey. Larger numbers find more in one survey, and make each dearer.
WISHES = 2  # the most bids that one node may ask for at a time
NEAR_SIBLINGS = 3  # how many siblings a missing bid tries, besides those of its own face
LOOK_BELOW = 3  # with a shared floor, one round in this many also looks below it ...
NEAR_TARGET = 1.2  # ... and every round once the error is within this many times the target

# Growth and pruning. A larger tree can reach a lower error, and is slower to train.
WANTED_REACH = 1e-3  # the reach from which a best response counts as using an action
IDLE_SURVEYS = 4  # the idle surveys after which an action may be dropped
UNREACHED_WEIGHT = 1e-3  # the weight of a hand that nothing brings to a node
LEAST_GROWTH = 5000  # the hands' worth of nodes that even the smallest tree may gain in a round
REVIEW_ROUNDS, FIRST_REVIEW = 10, 30  # how often thresholds are reviewed, and after which round
REVIEW_PROGRESS = 0.9  # unless the error has fallen to this share since the last review ...
EASE, LEAST_EASING = 0.7, 0.01  # ... thresholds shrink by the first, down to the second in all
FEE_ERROR = 0.03  # fees follow the error only below this, or they would bar every bid at first
DEAR_NODE = 0.6 * WORK_SLICE  # in company, a tree whose nodes each take more work than this ...
SETTLING, SETTLED_GROWTH = 1.6, 3  # ... grows, within that many targets, in one round of so many
# In company a bid pays a fee for its plain odds of being false, as if someone might call on a whim.
# A larger one loses less to people who call freely, and uses up more of the target.
CANDOUR = 1.0  # the fee for each seat, in targets
CANDID_TARGET = 0.005  # the largest target that counts

# The first floor. A higher one makes a smaller tree, and may have to be lowered at a cost.
SAFE, SAFE_IN_COMPANY = 0.5, 0.7  # the prior chance of a safe bid, with two seats and with more
FIRST_ROOM = 1.4  # with two seats, the first floor has the safest bid that leaves no more room
SURE = 0.75  # the prior chance from which an opening serves as a real pass

# Lowering a floor. Too soon grows a tree that was not needed; too late polishes the wrong one.
SETTLE_ROUNDS = 8  # for a tree to take in a new floor
SPENT_GAP = 3  # a hero has little left to gain above its floor within this many errors ...
GROWN_GAP = 0.04  # ... and within this
STRIDE = 0.1  # or else its bound should fall by this share of the error ...
STRIDE_WORK = 2.5  # ... before its work has grown by this factor
YOUNG_ROUNDS = 80  # in which a bound may pause for longer
NOISE_BELOW = 0.5  # gains below a shared floor may be chance while under this share of the gap
AFFORDABLE_BELOW = 0.375  # the share of the target that they may take

# Counters to a model. More of each earns more from it, and takes longer.
COUNTER_ROUNDS, COUNTER_WORK = 200, 12_000 * WORK_SLICE  # it stops at either
COUNTER_ROWS = 12_000_000  # the most nodes of a tree, times its hands
COUNTER_AGE = 100  # the iterations that the safe start counts for: steadier, or quicker to change
COUNTER_SCALE, FINEST_COUNTER = 0.5, 0.005  # it grows as for this share of the risk, down to this
COUNTER_GROWS_EVERY = 2  # rounds in which the hero gets new bids once
RAREST_MODEL = 1e-4  # the chance of a history down to which the tree follows the model
COUNTER_EXPLORATION = 0.02  # the least that one of the hero's bids counts for in that chance
CATCH_UP = 3  # the most rounds that the smaller tree takes to one of the larger
FIRST_TRUST = 0.2  # the model's share of the opponent's hands at the start
TRUST_STEP = 0.1  # how fast that follows the risk left over: sooner there, or less overshoot
TRUST_LEAD = 3  # the rounds that it looks ahead

MEND_OVERTIME = 0.25  # the share of a time limit by which mending may overrun it


@dataclass(frozen=True)
class Role:
    """How one seat learns, and how readily it gets new actions."""

    alpha: float
    """Positive regrets shrink by t**alpha / (t**alpha + 1) in iteration t, as in discounted CFR."""
    negative_discount: float = 0.0
    """The share of a negative regret that is kept, so that a poor action stays unused."""
    fee: float = 0.0
    """What it pays for a bid's room, so that a low bid must earn the tree it needs."""
    threshold: float = 1e-3
    """The gain that a missing action must promise."""
    room_penalty: float = 0.0
    """How much a bid's room raises that threshold."""
    response_weight: float = 1.0
    """The weight of the hands that only a best response brings to a node."""
    used: float = 3e-4
    """The reach below which an action is idle."""
    averaged_every: int = 1
    """Its play joins the average once in this many iterations, which saves trips to memory."""


@dataclass(frozen=True)
class Schedule:
    roles: tuple[Role, Role]
    """That of a hero, and that of every other seat."""
    gamma: float
    """Iteration t has the weight t**gamma in the average, which so forgets the smaller trees."""
    optimistic: bool = False
    """Whether to count each iteration's regret twice in the next, which damps cycles."""
    wake: int = 3
    """An action that no hand takes is tried once in this many iterations."""
    every: int = 10
    """The fewest iterations between surveys."""
    stretch: float = 0.025
    """Later, this share of the iterations so far."""
    rate: float = 0.1
    """The most that a tree grows in a round."""
    drop: float = 0.3
    """An idle action goes if, without it, less than this share of the threshold would leak."""
    rests_from: float = math.inf
    """The round from which a hero is surveyed only every other time."""

    def hero_rests(self, rounds: int) -> bool:
        return rounds >= self.rests_from and rounds % 2 == 1

    def role(self, seat: int, hero: int | None) -> Role:
        return self.roles[seat != hero]

    def gate(self, error: float, target: float) -> float:
        """A hero gets new bids only while its exploiter gains less than this.

        Near the target, mending the leaks of the bids that it has is the quicker way there.
        """
        return error * (0.18 if error < 1.35 * target else 0.45)


# Each of a hero's bids opens a whole game to its exploiter, who should find new leaks quickly.
HERO = Role(
    alpha=1.6,
    negative_discount=0.95,
    fee=0.25,
    threshold=9e-4,
    room_penalty=1.1,
    response_weight=0.02,
    used=3e-3,
    averaged_every=2,
)
EXPLOITER = Role(alpha=0.85, negative_discount=0.6, threshold=2.6e-5, used=2.5e-4, averaged_every=8)

DUEL = Schedule(
    (HERO, EXPLOITER), gamma=15.0, wake=4, every=8, stretch=0.013, rate=0.5, drop=0.08, rests_from=9
)
"""For one of two seats against its exploiter."""
COMPANY = Schedule((Role(alpha=1.25),) * 2, gamma=8.0, optimistic=True)
"""For three or more seats in one tree."""
SMALL = Schedule((Role(alpha=1.5),) * 2, gamma=3.0, every=30, stretch=0.1, rate=0.0)
"""For two seats in a whole tree."""
