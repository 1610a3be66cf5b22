// The solved round: what each hand plays after any legal bids.
// Actions are numbered as in the solver: the bids in rank order, then the calls.

const STRAY = 1e-3; // a bid that the solution makes less often than this tells nothing of a cup
const RAISE = 2; // the kind of move that every bid is. The calls are kinds 0 and 1.

const isBid = (action) => action < round.bids;
const cupOf = (seat) => round.cups[round.dice[seat]];
const clamp = (number, least, most) => Math.min(Math.max(number, least), most);
let work = 0; // steps spent on the value being worked out

function dot(one, other) {
  let sum = 0;
  for (let i = 0; i < one.length; i++) sum += one[i] * other[i];
  work += 4 * one.length;
  return sum;
}

function times(one, other, scale = 1) {
  const product = new Float64Array(one.length);
  if (other) for (let i = 0; i < one.length; i++) product[i] = one[i] * other[i] * scale;
  return product;
}

/** Why the seat may not make this bid after `last`, or "" if it may. */
const fault = (seat, last, bid) => round.faults[row(cupOf(seat).faults, last + 1)[bid]];

function childrenOf(plan, node) {
  const children = [];
  for (let child = plan.first[node] ?? NONE; child !== NONE; child = plan.sibling[child]) children.push(child);
  return children;
}

function nextNode(plan, node, bid) {
  if (node === NONE) return NONE;
  const children = childrenOf(plan, node);
  const childFor = (action) => children.find((child) => plan.actions.values[child] === action);
  return childFor(bid) ?? childFor(row(plan.answers, node)[bid]) ?? NONE;
}

/**
 * A point in the round. By seat and hand, `reach` is the chance that the solution holds it and bids
 * so, and `belief` the chance that it holds it given the bids. `stray` is the place of the first bid
 * that the solution hardly ever makes, or NONE. From there on, beliefs say nothing of real players.
 */
class Spot {
  static start(position) {
    const priors = round.dice.map((_, seat) => Float64Array.from(cupOf(seat).priors));
    return new Spot(position, [], round.plans.map(() => 0), priors, priors, NONE);
  }

  constructor(position, bids, nodes, reach, belief, stray) {
    Object.assign(this, { position, bids, nodes, reach, belief, stray });
    this.seat = bids.length % round.seats;
    this.bidder = (this.seat + round.seats - 1) % round.seats;
    this.last = bids.at(-1) ?? NONE;
    this.plan = round.plans[this.seat % nodes.length];
    this.node = nodes[this.seat % nodes.length];
  }

  get legal() {
    const allowed = (action) => (isBid(action) ? !fault(this.seat, this.last, action) : this.last !== NONE);
    return [...round.actions.keys()].filter(allowed);
  }

  get isLocked() {
    return Boolean(this.plan.locked.values[this.node]);
  }

  /** Whether a hand plays by the fallback table, and not by the plan. */
  get isFree() {
    const { plan, node, reach } = this, own = reach[this.seat];
    const lost = reach.filter((hands) => !hands.some(Boolean)).length > 1;
    const inTree = node !== NONE && plan.first[node] !== NONE;
    const planned = !round.fallback || (inTree && (round.treeFirst || this.isLocked));
    return (hand) => !planned && (lost || !own[hand]);
  }

  /** Each action's probability by hand, as `Solution.strategy` has it. Those left out are never taken. */
  get policy() {
    if (this.known) return this.known;
    const { plan, node, seat, last, isFree } = this, policy = new Map(), hands = cupOf(seat).hands.length;
    const chances = (action) => policy.get(action) ?? policy.set(action, new Float64Array(hands)).get(action);

    const children = childrenOf(plan, node);
    if (!children.length) chances(round.bids).fill(1);
    for (const child of children) {
      const weights = row(plan.weights, child), into = chances(plan.actions.values[child]);
      for (let hand = 0; hand < hands; hand++) into[hand] = weights[hand] / data.parts;
    }

    const planned = [...policy.values()];
    for (let hand = 0; hand < hands; hand++) {
      if (!isFree(hand)) continue;
      for (const into of planned) into[hand] = 0;
      chances(row(round.fallback, seat * (round.bids + 1) + last)[hand])[hand] = 1;
    }

    // A move that the hand proves wrong gives way to another.
    if (round.barred && last !== NONE && !this.isLocked) {
      const facing = seat * round.bids + last, instead = row(round.instead, facing);
      for (const [action, from] of [...policy]) {
        const barred = row(round.barred, facing * (RAISE + 1) + (isBid(action) ? RAISE : action - round.bids));
        for (let hand = 0; hand < hands; hand++) {
          if (!barred[hand] || !from[hand]) continue;
          const moved = from[hand];
          from[hand] = 0;
          chances(instead[hand])[hand] += moved;
        }
      }
    }
    return (this.known = policy);
  }

  /** How often the hand takes the action. */
  share(action, hand) {
    return this.policy.get(action)?.[hand] ?? 0;
  }

  /** How often the action is taken, over the hands with which the solution comes here. */
  overall(action) {
    return this.policy.has(action) ? dot(this.belief[this.seat], this.policy.get(action)) : 0;
  }

  /** The beliefs once the action is taken. One that no hand takes leaves them as they were. */
  given(action, chance = this.overall(action)) {
    const { seat, belief } = this;
    return chance ? belief.with(seat, times(belief[seat], this.policy.get(action), 1 / chance)) : belief;
  }

  after(bid) {
    const nodes = this.nodes.map((node, place) => nextNode(round.plans[place], node, bid));
    const reach = this.reach.with(this.seat, times(this.reach[this.seat], this.policy.get(bid)));
    const chance = this.overall(bid);
    const stray = this.stray === NONE && chance < STRAY ? this.bids.length : this.stray;
    return new Spot(this.position, [...this.bids, bid], nodes, reach, this.given(bid, chance), stray);
  }
}
