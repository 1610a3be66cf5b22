// Showing a position: the bids so far, the user's own move, and what everyone else sees.

const MOST_ROWS = 6; // besides the calls, and all that the hand plays
const seatName = (seat) => data.seats[seat].name;
let at = null; // as readAddress gives it
let answered = 0; // counts the answers shown, so that an old one stops working out its values

function moveLink(names, ...label) {
  return make("a", { class: "move", href: address(names, at), "data-move": names.at(-1) ?? "" }, ...label);
}

function nextLink(action, ...more) {
  const { last } = at.spot;
  return moveLink([...at.names, nameOf(action, last).name], swatch(action), spoken(action, last), ...more);
}

function showTrail() {
  const moves = at.moves.map((move, i) => moveLink(at.names.slice(0, i + 1), spoken(move, at.moves[i - 1])));
  const steps = [moveLink([], "Start"), ...moves];
  if (!at.mistake) steps.at(-1).setAttribute("aria-current", "step");
  byId("trail").replaceChildren(...steps);
  byId("link").href = address(at.names, at);
}

function showTurn(mine) {
  const { spot, call } = at, who = capital(seatName(spot.seat)), bid = spot.last === NONE ? null : spoken(spot.last);
  const turn = [mine ? `Your turn, as ${seatName(spot.seat)}` : `${who}'s turn`, ...(bid ? [", facing ", bid] : [])];
  byId("turn").replaceChildren(...(call ? [`${who} calls `, bid, call > data.bids ? " exact" : ""] : turn));
  byId("standing").textContent = call ? "" : standing(spot);
}

function standing({ bids, reach, strayed }) {
  if (strayed.length) {
    const who = capital(strayed.map(seatName).join(" and "));
    return `${who} made a bid that the solution never makes, so this page reads nothing into it. ` +
      "Values here assume simple play from then on, and a clever opponent may give you less.";
  }
  const chance = reach.reduce((product, hands) => product * hands.reduce((a, b) => a + b), 1);
  const rare = chance < 1e-3 ? " The solver spends little on a line this rare, so its play may be rough." : "";
  return bids.length ? `${percent(chance)} of solved rounds come here.${rare}` : "";
}

function showActions(mine) {
  const { spot } = at, common = (action) => !isBid(action) || spot.overall(action) > 1e-3;
  const share = (action) => make("span", { class: "small" }, percent(spot.overall(action)));
  const rest = spot.legal.filter((action) => !common(action));
  byId("whose").textContent = mine ? "What the others expect of you" : `What does ${seatName(spot.seat)} say?`;
  byId("actions").replaceChildren(...spot.legal.filter(common).map((action) => nextLink(action, share(action))));
  byId("others").replaceChildren(...rest.map((action) => nextLink(action)));
  byId("unplayed").hidden = !rest.length;
}

function oddsLine(seat, place) {
  const { spot, call } = at, exactly = call > data.bids;
  if (spot.last === NONE) return [];
  const beliefs = [Spot.start().belief, call ? spot.given(call) : spot.belief];
  const [plain, given] = beliefs.map((belief) => make("b", {}, percent(odds(seat, place, spot.last, belief, exactly))));
  const claim = exactly ? " is exactly right: " : " is true: ";
  return [make("p", { id: "odds" }, "The chance that ", spoken(spot.last), claim, plain, " by the dice alone, and ", given, " given the bids.")];
}

/** The hand's moves, commonest first, with cells for their values. */
function playTable(place) {
  const { spot } = at, often = (action) => spot.policy.get(action)?.[place] ?? 0;
  const ranked = spot.legal.sort((a, b) => often(b) - often(a) || spot.overall(b) - spot.overall(a));
  const listed = ranked.filter((action, rank) => often(action) || !isBid(action) || (rank < MOST_ROWS && spot.overall(action) > 1e-3));
  const figures = data.forMatch ? ["value"] : ["value", "chance to lose"];
  const line = (tag, cells, about = {}) => make("tr", about, ...cells.map((cell) => make(tag, {}, cell)));
  const rows = listed.map((action) => {
    const cells = [nextLink(action), percent(often(action)), ...figures.map(() => "…")];
    return line("td", cells, often(action) ? { class: "played" } : {});
  });
  const table = make("table", {}, line("th", ["move", "share", ...figures]), ...rows);
  table.onclick = ({ target }) => target.closest("a") || target.closest("tr")?.querySelector("a")?.click();
  const mixed = listed.filter(often).length > 1;
  const meaning = remark("A value is what the move earns if all play on as this page shows: a loss is -1.");
  showValues(place, listed, rows, meaning);
  const advice = mixed ? "Choose at random, in these shares, so that your bids do not give your hand away." : "This hand has one move here.";
  return [make("p", {}, advice), table, meaning];
}

async function showValues(place, actions, rows, meaning) {
  const { spot } = at, mine = answered, rough = remark("≈ marks a figure from sampled rounds: its value is within about 0.02.");
  for (const [i, action] of actions.entries()) {
    await new Promise((resume) => setTimeout(resume));
    if (mine !== answered) return;
    const { mean, sampled } = value(spot, action, spot.seat, place), places = sampled ? 2 : 3;
    const loses = Math.round((1e12 * (1 - (seats - 1) * mean)) / seats) / 1e12;
    const texts = [(Number(mean.toFixed(places)) + 0).toFixed(places), sampled ? `${Math.round(100 * loses)}%` : percent(loses)];
    [...rows[i].cells].slice(2).forEach((cell, column) => (cell.textContent = (sampled ? "≈" : "") + texts[column]));
    if (sampled) meaning.after(rough);
  }
  byId("answer").ariaBusy = false;
}

function trust(spot, place) {
  if (spot.isFree(place)) {
    const why = spot.reach[spot.seat][place] ? "Two players have left the solution" : "The solution never bids this way with this hand";
    return [remark(`${why}, so this move follows a rule of thumb on the plain odds.`)];
  }
  if (!spot.reach[spot.seat][place]) return [remark("The solution never bids this way with this hand, so its play here means little.")];
  return arrivals(spot)[place] < data.rare ? [remark("This hand rarely bids this way, so its play here may be rough.")] : [];
}

/** Show all that depends on the user's hand. With `peek`, answer for that hand of the player in turn. */
function showHand(peek = null) {
  const { spot, call } = at, own = at.hand ? readHand(at.hand, cupOf(at.seat)) : {};
  const [seat, place] = peek === null ? [at.seat, own.place] : [spot.seat, peek];
  const plays = place !== undefined && seat === spot.seat && !call, mine = own.place !== undefined && at.seat === spot.seat;
  answered++;
  showTrail();
  if (at.mistake) return;
  byId("seat").value = at.seat;
  byId("hand").placeholder = written(cupOf(at.seat).hands[cupOf(at.seat).hands.length >> 1]);
  byId("hand").ariaInvalid = Boolean(own.mistake);
  byId("again").href = address([], {});
  showTurn(mine);
  showActions(mine);
  markHand(plays ? place : NONE);
  const answer = own.mistake && peek === null ? [make("p", { class: "mistake" }, own.mistake)] : [];
  if (place !== undefined) {
    const holder = peek === null ? "You hold " : `If ${seatName(seat)} holds `, cup = cupOf(seat);
    answer.push(make("h3", {}, holder, dice(cup.hands[place]), place === cup.trappe ? ", a trappe" : ""), ...oddsLine(seat, place));
  }
  byId("answer").ariaBusy = plays;
  byId("answer").replaceChildren(...answer, ...(plays ? [...playTable(place), ...trust(spot, place)] : []));
}

function changeHand() {
  at.hand = byId("hand").value.trim();
  if (!at.hand && !at.seated) at.seat = at.spot.seat;
  history.replaceState(null, "", address(at.names, at));
  showHand();
}

function show() {
  at = readAddress();
  const { spot, call, mistake } = at;
  byId("missing").textContent = mistake && `${mistake} Go back to a bid above.`;
  const showing = { missing: mistake, position: !mistake, ending: call, moves: !call, range: !call };
  for (const [id, shown] of Object.entries(showing)) byId(id).hidden = !shown;
  byId("hand").value = at.hand;
  byId("unplayed").open = false;
  const [caller, bidder] = [0, seats - 1].map((step) => seatName((spot.seat + step) % seats));
  const loser = call > data.bids ? `exactly right, ${bidder} loses; if not, ${caller}` : `true, ${caller} loses; if not, ${bidder}`;
  byId("verdict").textContent = `Lift the cups. If the bid is ${loser} does.`;
  byId("all").textContent = `Every hand of ${seatName(spot.seat)}`;
  showGrid(spot);
  showHand();
}

async function start() {
  await load();
  byId("seat").append(...data.seats.map(({ name }, seat) => make("option", { value: seat }, name)));
  byId("hand").inputMode = data.keypad;
  byId("hand").oninput = changeHand;
  byId("seat").onchange = () => {
    Object.assign(at, { seat: Number(byId("seat").value), seated: true });
    changeHand();
  };
  byId("grid").onclick = ({ target }) => {
    const place = Number(target.closest(".hand")?.dataset.place);
    if (Number.isNaN(place)) return;
    if (at.hand && at.seat !== at.spot.seat) showHand(place);
    else {
      [at.seat, byId("hand").value] = [at.spot.seat, written(cupOf(at.spot.seat).hands[place])];
      changeHand();
    }
    byId("answer").scrollIntoView({ block: "nearest" });
  };
  byId("skip").onclick = () => byId("rules").focus();
  window.onhashchange = () => {
    show();
    byId("choices").scrollTop = 0;
    byId(at.mistake ? "missing" : "turn").focus({ preventScroll: true });
    byId("trail").scrollIntoView();
  };
  show();
}

if (window.DecompressionStream && [].with) start();
else Object.assign(byId("missing"), { hidden: false, textContent: "This page needs a browser from mid-2023 or later." });
