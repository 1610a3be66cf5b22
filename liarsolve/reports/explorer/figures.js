// What one hand should do, and the figures behind it.
//
// Two models give figures, and each figure names its own: the dice alone, and everyone playing as
// the solution does. Once anyone has strayed the second is known to be wrong, so only the first is shown.

const MOST_ROWS = 6; // besides the calls, and all that the hand plays
const CLOSE = data.match ? 0.01 : 0.02; // values this near are alike: one round or match in a hundred

/** Whether the bids, with the user's hand and this one, are still such as the solution makes. */
function onPath(seat = NONE, place = undefined) {
  const { spot, call } = at, held = [[at.seat, at.own.place], [seat, place]].filter(([, hand]) => hand !== undefined);
  const comesHere = ([holder, hand]) => spot.reach[holder][hand] && !(call && holder === spot.seat && !spot.share(call, hand));
  return spot.stray === NONE && held.every(comesHere) && !(call && spot.overall(call) < STRAY);
}

/** How far the solution can be trusted at this point. */
function standing() {
  const { spot, call } = at;
  if (call || !spot.bids.length) return [];
  const noFigures = "So the bids say nothing sure about the cups, and odds are by the dice alone.";
  if (spot.stray !== NONE) {
    const bid = spoken(spot.bids[spot.stray], spot.bids[spot.stray - 1]);
    return [`${subject([at.chairs[spot.stray % round.seats]])} said `, bid, `, a bid that the solution never or hardly ever makes there. ${noFigures}`];
  }
  if (!onPath()) return [`The solution never bids as you did with this hand. ${noFigures}`];
  const chance = spot.reach.reduce((product, hands) => product * hands.reduce((a, b) => a + b), 1);
  const rare = chance < STRAY ? " The solver spends little on a line this rare, so its play may be rough." : "";
  return [`${chance > 1 - 1e-9 ? "All" : percent(chance)} of the solved rounds come here.${rare}`];
}

const plainOdds = (seat, place, bid, exactly = false) => odds(seat, place, bid, Spot.start(at.position).belief, exactly);

function oddsLine(seat, place) {
  const { spot, call } = at, exactly = call > round.bids;
  if (spot.last === NONE) return [];
  const plain = plainOdds(seat, place, spot.last, exactly), proved = plain === 0 || plain === 1;
  const claim = exactly ? " is exactly right: " : " is true: ";
  const parts = ["The chance that ", spoken(spot.last), claim, make("b", {}, percent(plain, true)), " by the dice alone"];
  if (!proved && onPath(seat, place)) {
    const given = odds(seat, place, spot.last, call ? spot.given(call) : spot.belief, exactly);
    parts.push(", and ", make("b", {}, percent(given)), " if the others bid as the solution does");
  }
  return [make("p", { class: "odds" }, ...parts, ".")];
}

/** The headings of the figures that a move's value gives. */
function valueColumns() {
  if (data.match) return [data.match.oneLoser ? "chance not to lose the match" : "chance to win the match"];
  return round.forMatch ? ["value"] : ["value", "chance to lose"];
}

function valueCells(spot, action, place, { mean, sampled }) {
  const proved = !isBid(action) && [0, 1].includes(plainOdds(spot.seat, place, spot.last, action > round.bids));
  const chance = (exact) => {
    const rounded = Math.round(1e12 * exact) / 1e12;
    return sampled && rounded > 0.01 && rounded < 0.99 ? `${Math.round(100 * rounded)}%` : percent(rounded, proved);
  };
  const places = sampled ? 2 : 3, loses = (1 - (round.seats - 1) * mean) / round.seats;
  const texts = data.match ? [chance(mean)] : [(Number(mean.toFixed(places)) + 0).toFixed(places), chance(loses)];
  return texts.map((text) => (sampled ? `≈${text}` : text));
}

/** Work the values out a row at a time, so that a tap is answered in between. */
async function showValues(table, spot, place, actions) {
  const values = [];
  for (const action of actions) {
    await new Promise((resume) => setTimeout(resume, values.length ? 0 : 20));
    if (!table.isConnected || spot !== at.spot) return;
    values.push(value(spot, action, spot.seat, place));
  }
  const means = values.map(({ mean }) => mean), best = Math.max(...means);
  // The solver spends little on rare spots. Where its own move comes last, the play that these values assume is unsettled.
  if (means[0] < Math.min(...means) + 0.001 && means[0] < best - CLOSE) {
    const better = spoken(actions[means.indexOf(best)], spot.last);
    const doubt = remark("The solver has not settled this spot, so there are no figures for the moves. Here ", better, " may do better.");
    table.replaceWith(movesTable(place, actions.filter((action) => spot.share(action, place)), []), doubt);
    return;
  }
  actions.forEach((action, i) => {
    const texts = valueCells(spot, action, place, values[i]);
    [...table.rows[i + 1].cells].slice(2).forEach((cell, column) => (cell.textContent = texts[column]));
  });
  const notes = ["These figures hold if the others bid, and all play on, as the solution does. Chances within 1% of each other are alike."];
  if (!data.match) notes.push("A value is what the move earns, where a loss is -1.");
  if (values.some(({ sampled }) => sampled)) notes.push("≈ marks a figure from sampled rounds, which may be 1% off.");
  table.after(remark(notes.join(" ")));
  table.setAttribute("aria-busy", false);
}

function movesTable(place, actions, columns) {
  const rows = actions.map((action) => {
    const share = at.spot.share(action, place), move = moveButton(action, {}, swatch(action), spoken(action, at.spot.last));
    return tableRow("td", [move, often(share), ...columns.map(() => "…")], share ? { class: "played" } : {});
  });
  return make("table", { class: "plays", "aria-busy": columns.length > 0 }, tableRow("th", ["move", "how often", ...columns]), ...rows);
}

/** The hand's moves, commonest first. Others are listed only where there are values to compare. */
function playTable(place) {
  const { spot } = at, share = (action) => spot.share(action, place), valued = onPath(spot.seat, place);
  const ranked = spot.legal.sort((a, b) => share(b) - share(a) || spot.overall(b) - spot.overall(a));
  const rival = (action, rank) => !isBid(action) || (rank < MOST_ROWS && spot.overall(action) >= STRAY);
  const actions = ranked.filter((action, rank) => share(action) || (valued && rival(action, rank)));
  const table = movesTable(place, actions, valued ? valueColumns() : []);
  if (valued) showValues(table, spot, place, actions);
  return table;
}

function trust(place) {
  const { spot } = at, reached = spot.reach[spot.seat][place];
  if (spot.isFree(place)) {
    const why = reached ? "Two players have left the solution" : "The solution never bids this way with this hand";
    return [remark(`${why}, so this move is its best reply, for this round alone, to a model of ordinary players.`)];
  }
  if (!reached) return [remark("The solution never bids this way with this hand, so its play here means little.")];
  return arrivals(spot)[place] < data.rare ? [remark("This hand rarely bids this way, so its play here may be rough.")] : [];
}

/** The odds of the last bid and, on its turn, how the hand plays. */
function handFigures(seat, place) {
  const plays = seat === at.spot.seat && !at.call;
  return [...oddsLine(seat, place), ...(plays ? [playTable(place), ...trust(place)] : [])];
}

/** The move to make: one drawn from the hand's mix, since people are poor at choosing at random. */
function advice(place) {
  const { spot } = at, played = spot.legal.filter((action) => spot.share(action, place));
  let left = luck(deal, [place, ...spot.bids]);
  const action = played.find((move) => (left -= spot.share(move, place)) < 0) ?? played.at(-1);
  const { name, words } = nameOf(action, spot.last), { face } = round.actions[action];
  const bid = face > ENS ? [`Say “${words}”`, die(face)] : [`Say “${name}”`];
  const label = isBid(action) ? bid : [callWords(action)];
  const mix = played.length > 1 ? " It was drawn at random from the moves below, so that your bids do not give your hand away." : "";
  return [moveButton(action, { class: "move main" }, ...label), remark(`Tap it once you have said it.${mix}`)];
}
