// Odds and values. A hand's share of a claim is a list of counts: one, or for ens one for each face.

const SAMPLES = 10000; // rounds dealt where the exact walk is too long, for a value within 0.02

const addUp = (counts, more) => counts.map((count, face) => count + more[face]);

/** How the other cups add up, a cup a stage: which sum each share makes with each sum so far. */
function folding(seat, claim) {
  const name = `${seat} ${claim}`, { foldings } = round;
  if (foldings.has(name)) return foldings.get(name);
  const nothing = cupOf(seat).shares[claim][0].map(() => 0), base = round.top + 1;
  const whole = base ** nothing.length < 2 ** 53 ? Number : BigInt;
  const keyOf = (counts) => counts.reduce((key, count) => key * whole(base) + whole(count), whole(0));
  let sums = [nothing];
  const stages = [...round.dice.keys()].filter((other) => other !== seat).map((other) => {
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
  const { claim, count } = round.actions[bid], { stages, sums } = folding(seat, claim);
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

/** What a seat gets in a single round, by the margin, when the bidder is called. */
function roundPayoff(call, bidder, seat) {
  const pay = row(round.pay, ((call - round.bids) * round.seats + bidder) * round.seats + seat);
  return (margin) => pay[margin + (pay.length >> 1)];
}

/** The same in a match: the seat's chance to win it from where the call leads. */
function matchPayoff(position, call, bidder, seat) {
  const widest = Math.max(...position.cups), chances = [];
  for (const { next, seats, safe, ways } of position.endings) {
    const playsOn = seats.includes(seat);
    const chance = playsOn ? data.positions[next].chances[seats.indexOf(seat)] : Number(safe.includes(seat));
    for (const way of ways) {
      if (way[0] === call - round.bids && way[1] === bidder) chances[way[2] + widest] = chance;
    }
  }
  return (margin) => chances[clamp(margin, -widest, widest) + widest];
}

function payoff(spot, call, seat) {
  if (!data.match) return roundPayoff(call, spot.bidder, seat);
  return matchPayoff(spot.position, call, spot.bidder, seat);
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
  const { claim, count } = round.actions[spot.last], pay = payoff(spot, action, seat), belief = spot.given(action);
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
