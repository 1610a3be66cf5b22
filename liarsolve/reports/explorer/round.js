// The solved round: what each hand plays after any legal bids, and what that earns.
// Actions are numbered as in the solver: the bids in rank order, then the calls.

const NONE = -1;
const SAMPLES = 10000; // rounds dealt where the exact walk is too long, for a value within 0.02

const data = JSON.parse(document.getElementById("data").textContent);
const seats = data.seats.length;
const isBid = (action) => action < data.bids;
const cupOf = (seat) => data.cups[data.seats[seat].dice];
const row = (table, index) => table.values.subarray(index * table.width, (index + 1) * table.width);
let work = 0;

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

async function unpack(table) {
  const bytes = Uint8Array.from(atob(table.packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  table.values = new globalThis[table.type](await new Response(stream).arrayBuffer());
}

async function load() {
  const parts = [data, ...data.plans, ...Object.values(data.cups)].flatMap(Object.values);
  await Promise.all(parts.filter((part) => part?.packed).map(unpack));
  for (const plan of data.plans) {
    plan.children = [];
    plan.parents.values.forEach((parent, node) => {
      if (parent !== NONE) (plan.children[parent] ??= new Map()).set(plan.actions.values[node], node);
    });
  }
}

/** Why the seat may not make this bid after `last`, or "" if it may. */
const fault = (seat, last, bid) => data.faults[row(cupOf(seat).faults, last + 1)[bid]];

function nextNode(plan, node, bid) {
  const children = plan.children[node];
  return children?.get(bid) ?? children?.get(row(plan.answers, node)[bid]) ?? NONE;
}

/**
 * A point in the round. By seat and hand, `reach` is the chance to hold it and bid so, and `belief`
 * the chance to hold it given the bids. A bid that no hand makes leaves the belief as it was.
 */
class Spot {
  static start() {
    const priors = data.seats.map((_, seat) => Float64Array.from(cupOf(seat).priors));
    return new Spot([], data.plans.map(() => 0), priors, priors);
  }

  constructor(bids, nodes, reach, belief) {
    Object.assign(this, { bids, nodes, reach, belief, seat: bids.length % seats, last: bids.at(-1) ?? NONE });
    Object.assign(this, { plan: data.plans[this.seat % nodes.length], node: nodes[this.seat % nodes.length] });
  }

  get legal() {
    const allowed = (action) => (isBid(action) ? !fault(this.seat, this.last, action) : this.last !== NONE);
    return [...data.actions.keys()].filter(allowed);
  }

  /** The seats that have made bids which the solution makes with no hand. */
  get strayed() {
    return [...this.reach.keys()].filter((seat) => !this.reach[seat].some(Boolean));
  }

  /** Whether the hand plays by the fallback table, and not by the plan. */
  get isFree() {
    const { plan, node } = this, own = this.reach[this.seat], lost = this.strayed.length > 1;
    const planned = !data.fallback || (plan.children[node] && (data.treeFirst || plan.locked.values[node]));
    return (hand) => !planned && (lost || !own[hand]);
  }

  /** Each action's probability by hand. Those left out are never taken. */
  get policy() {
    if (this.known) return this.known;
    const { plan, node, seat, isFree } = this, policy = new Map(), hands = cupOf(seat).hands.length;
    const chances = (action) => policy.get(action) ?? policy.set(action, new Float64Array(hands)).get(action);
    const children = plan.children[node];
    if (!children) chances(data.bids).fill(1);
    for (const [action, child] of children ?? []) {
      const weights = row(plan.weights, child), into = chances(action);
      for (let hand = 0; hand < hands; hand++) into[hand] = weights[hand] / data.parts;
    }
    const planned = [...policy.values()];
    for (let hand = 0; hand < hands; hand++) {
      if (!isFree(hand)) continue;
      for (const into of planned) into[hand] = 0;
      chances(row(data.fallback, seat * (data.bids + 1) + this.last)[hand])[hand] = 1;
    }
    return (this.known = policy);
  }

  /** How often the action is taken, over the hands that the seat may hold. */
  overall(action) {
    return this.policy.has(action) ? dot(this.belief[this.seat], this.policy.get(action)) : 0;
  }

  /** The beliefs once the action is taken. */
  given(action) {
    const chance = this.overall(action), { seat, belief } = this;
    return chance ? belief.with(seat, times(belief[seat], this.policy.get(action), 1 / chance)) : belief;
  }

  after(bid) {
    const nodes = this.nodes.map((node, place) => nextNode(data.plans[place], node, bid));
    const reach = this.reach.with(this.seat, times(this.reach[this.seat], this.policy.get(bid)));
    return new Spot([...this.bids, bid], nodes, reach, this.given(bid));
  }
}

// Showdowns. A hand's share of a claim is a list of counts: one, or for ens one for each face.

const addUp = (counts, more) => counts.map((count, face) => count + more[face]);
const foldings = new Map();

/** How the other cups add up, a cup a stage: which sum each share makes with each sum so far. */
function folding(seat, claim) {
  const name = `${seat} ${claim}`;
  if (foldings.has(name)) return foldings.get(name);
  const nothing = cupOf(seat).shares[claim][0].map(() => 0), base = data.top + 1;
  const whole = base ** nothing.length < 2 ** 53 ? Number : BigInt;
  const keyOf = (counts) => counts.reduce((key, count) => key * whole(base) + whole(count), whole(0));
  let sums = [nothing];
  const stages = [...data.seats.keys()].filter((other) => other !== seat).map((other) => {
    const shares = cupOf(other).shares[claim], kinds = new Map(shares.map((share) => [keyOf(share), share]));
    const before = sums, keys = before.map(keyOf), places = new Map(), order = [...kinds.keys()];
    sums = [];
    const joins = order.map((kind) => Int32Array.from(keys, (key, i) => {
      if (!places.has(key + kind)) places.set(key + kind, sums.push(addUp(before[i], kinds.get(kind))) - 1);
      return places.get(key + kind);
    }));
    return { other, joins, size: sums.length, kindOf: shares.map((share) => order.indexOf(keyOf(share))) };
  });
  return foldings.set(name, { stages, sums }).get(name);
}

/** The mean of `score` over the bid's margins, the true count less its own, as this hand sees it. */
function expected(seat, hand, bid, belief, score) {
  const { claim, count } = data.actions[bid], { stages, sums } = folding(seat, claim);
  let chances = [1];
  for (const { other, joins, size, kindOf } of stages) {
    const held = new Float64Array(joins.length), next = new Float64Array(size);
    belief[other].forEach((chance, theirs) => (held[kindOf[theirs]] += chance));
    joins.forEach((join, kind) => {
      if (!held[kind]) return;
      for (let i = 0; i < join.length; i++) next[join[i]] += held[kind] * chances[i];
      work += join.length;
    });
    chances = next;
  }
  const own = cupOf(seat).shares[claim][hand];
  work += 30 * sums.length;
  return chances.reduce((mean, p, i) => (p ? mean + p * score(Math.max(...addUp(sums[i], own)) - count) : mean), 0);
}

/** The chance that the bid is true, or with `exactly` that it is exactly right. */
function odds(seat, hand, bid, belief, exactly = false) {
  const holds = (margin) => (exactly ? margin === 0 : margin >= 0);
  const [yes, no] = [true, false].map((truth) => expected(seat, hand, bid, belief, (m) => holds(m) === truth));
  return yes / (yes + no); // so that a certainty is exactly 1
}

/** What the seat gets, by margin, from a call at this spot. */
function payoff(spot, call, seat) {
  const bidder = (spot.seat + seats - 1) % seats;
  const pay = row(data.pay, ((call - data.bids) * seats + bidder) * seats + seat);
  return (margin) => pay[margin + (pay.length >> 1)];
}

/** What can follow a spot, each with its chance as the seat with this hand sees it. */
function branches(spot, seat, hand) {
  const chance = (action) => (spot.seat === seat ? spot.policy.get(action)[hand] : spot.overall(action));
  return [...spot.policy.keys()].map((action) => [action, chance(action)]).filter(([, p]) => p > 0);
}

function exactValue(spot, action, seat, hand) {
  if (work > data.mostWork) return NaN;
  if (!isBid(action)) return expected(seat, hand, spot.last, spot.given(action), payoff(spot, action, seat));
  const then = spot.after(action);
  return branches(then, seat, hand).reduce((sum, [next, p]) => sum + p * exactValue(then, next, seat, hand), 0);
}

/** What so many rounds earn in all. They go down the tree together, and are dealt at their end. */
function sampledTotal(spot, action, seat, hand, rounds, random) {
  let total = 0;
  if (isBid(action)) {
    const then = spot.after(action);
    let passed = random();
    for (const [next, chance] of branches(then, seat, hand)) {
      const some = -Math.floor(passed) + Math.floor((passed += chance * rounds));
      if (some) total += sampledTotal(then, next, seat, hand, some, random);
    }
    return total;
  }
  const { claim, count } = data.actions[spot.last], pay = payoff(spot, action, seat), belief = spot.given(action);
  for (let round = 0; round < rounds; round++) {
    const shares = belief.map((chances, other) => {
      let left = random();
      const dealt = other === seat ? hand : chances.findIndex((chance) => (left -= chance) < 0);
      return cupOf(other).shares[claim].at(dealt);
    });
    total += pay(Math.max(...shares.reduce(addUp)) - count);
  }
  return total;
}

/** What the action earns this seat and hand, if all play on as the page shows. */
function value(spot, action, seat, hand) {
  work = 0;
  const exact = exactValue(spot, action, seat, hand);
  if (!Number.isNaN(exact)) return { mean: exact, sampled: false };
  let state = 1; // seeded, so that a link shows everyone the same figure
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return { mean: sampledTotal(spot, action, seat, hand, SAMPLES, random) / SAMPLES, sampled: true };
}
