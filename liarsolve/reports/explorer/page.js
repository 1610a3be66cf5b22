// The page itself: what to do now on top, the figures below it, and the ways to change the game.

const DOUBLE_TAP = { milliseconds: 500, pixels: 40 };

let game = null; // as the address has it
let at = null; // where that leads: the table, the spot, and the user's seat and hand
let deal = 0; // a random number for each roll of the dice, kept in the browser's history
const deals = new Map(); // by deal, the latest that the user said of themselves
let showings = 0; // so that a slow unpacking gives way to a later one

// The second tap of a double tap would land on whatever the first had put in its place.
let tap = null, lastTap = null;
const markTap = () => (lastTap = tap);

function guardTap(event) {
  tap = event.detail ? event : null; // the keyboard's clicks have none
  if (!tap || !lastTap) return;
  const near = Math.hypot(tap.clientX - lastTap.clientX, tap.clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
  if (near && tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds) {
    event.preventDefault();
    event.stopPropagation();
  }
}

const isSeated = () => !data.match || (game.opens !== null && game.seat !== null);

/** Change what is no move, such as the hand. Back does not undo it. */
function amend(changes) {
  game = { ...game, ...changes };
  const { names, seat, hand } = game, hash = address(game);
  deals.set(deal, { names, seat, hand });
  history.replaceState({ deal }, "", hash);
  byId("link").href = hash;
  if (data.match && isSeated()) storeMatch(hash, deal);
}

/** Make a move, which Back undoes. */
function go(changes, nextDeal = deal) {
  markTap();
  [game, deal] = [{ ...game, ...changes }, nextDeal];
  history.pushState({ deal }, "", address(game));
  show([], true);
}

function undo() {
  const past = game.done.at(-1);
  if (game.bids.length) go({ bids: game.bids.slice(0, -1) });
  else if (past) go({ done: game.done.slice(0, -1), bids: past.bids, hand: past.hand }, newDeal());
  else restart();
}

function restart() {
  go({ opens: null, done: [], bids: [], hand: "" }, newDeal());
}

/** Show the game in the address. Back and Forward bring the bids, but leave the hand and the seat. */
function openAddress(moved) {
  const stored = data.match && !location.hash && !moved ? storedMatch() : null;
  const found = readAddress(stored?.hash ?? location.hash);
  deal = stored?.deal ?? history.state?.deal ?? newDeal();
  game = { ...found.game, ...deals.get(deal) };
  show(found.mistakes, moved);
}

function showMistakes(mistakes, ...more) {
  reveal({ missing: true, setup: false, position: false, undo: false });
  byId("missing").replaceChildren(...mistakes.map((mistake) => make("p", {}, mistake)), ...more);
}

/** Set `at`, and cut `game` down to what makes sense. Returns what did not. */
function follow(table) {
  const mistakes = [];
  if (table.rounds < game.done.length) {
    mistakes.push(`Round ${table.rounds + 1} of the address has no such ending in this match.`);
    game = { ...game, done: game.done.slice(0, table.rounds), bids: [], hand: "" };
  }
  at = table;
  if (!isSeated() || !table.position) return mistakes;
  at = { ...table, ...followBids(table.position, game.bids) };
  game.bids = at.names;
  return at.mistake ? [...mistakes, at.mistake] : mistakes;
}

async function show(addressMistakes, moved) {
  const showing = ++showings, table = followRounds(game);
  Object.assign(document.body, { inert: true, ariaBusy: true });
  if (table.position) {
    // It is unpacked while the user says who sits where.
    const unpacking = unpacked(table.position.round).catch(() => null);
    const found = isSeated() ? await unpacking : round;
    if (showing !== showings) return;
    round = found;
  }
  document.body.inert = false;
  if (isSeated() && table.position && !round) {
    showMistakes(["This file is damaged or cut short. Copy it again, and the game will go on from here."]);
  } else {
    const mistakes = [...addressMistakes, ...follow(table)];
    if (mistakes.length) showMistakes(mistakes, button({ onclick: () => go({}) }, "Go on without that"));
    else showGame();
  }
  if (moved) {
    ["missing", "seating", "turn"].map(byId).find((part) => part.offsetParent)?.focus({ preventScroll: true });
    byId("choices").scrollTop = 0;
    scrollTo(0, 0);
  }
  document.body.ariaBusy = false;
}

function showGame() {
  // A link with a hand and no seat is about the player in turn.
  if (!data.match && game.hand && game.seat === null) game.seat = at.spot.seat;
  amend({});
  const seated = isSeated(), over = seated && !at.position;
  reveal({ missing: false, setup: !seated, position: seated, undo: seated && (data.match || game.bids.length) });
  reveal({ restart: data.match && seated && !over, refusal: false });
  byId("stage").textContent = stage();
  byId("hand").value = game.hand;
  byId("bid").value = "";
  byId("shortcut").open = false;
  if (!seated) showSetup();
  else if (over) showEnd();
  else showRound();
}

function stage() {
  if (!isSeated() || !at.position) return "";
  const parts = data.match ? [`Round ${game.done.length + 1}`] : [];
  parts.push(`${diceCount(round.dice.reduce((a, b) => a + b))} on the table`);
  if (at.position.palifico) parts.push("palifico: nothing is wild, and only a player with one die may change the face");
  if (round.onSum) parts.push("bids are on the sum of the dice");
  return parts.join(" · ");
}

function showEnd() {
  reveal({ you: false, moves: false, shortcut: false, range: false, turn: true });
  for (const id of ["trail", "advice", "answer", "standing", "score"]) byId(id).replaceChildren();
  byId("turn").textContent = `${result(at)}.`;
  byId("ending").replaceChildren(button({ class: "move main", onclick: restart }, "New match"));
}

function showRound() {
  at.seat = at.chairs.indexOf(game.seat);
  at.own = at.seat === NONE ? {} : readHand(game.hand, cupOf(at.seat));
  const { spot, call, seat, own } = at, held = own.place !== undefined, mine = seat === spot.seat && !call;
  reveal({ you: true, seats: !data.match, moves: !call, range: !call, shortcut: data.match && !call });
  if (data.match) showScore();
  else showSeats();
  showHand();
  showTrail();
  showTurn();
  byId("advice").replaceChildren(...(mine && held ? advice(own.place) : []));
  byId("answer").replaceChildren(...(held ? handFigures(seat, own.place) : []));
  byId("standing").replaceChildren(...standing());
  byId("ending").replaceChildren();
  if (call) byId("ending").append(...(data.match ? outcomeButtons() : verdict()));
  else showMoves(mine && held);
  // On the user's turn the figures come before the pad, which is then only for another choice.
  byId(mine && held ? "advice" : "moves").after(byId("answer"), byId("standing"));
  showGrid();
}

function showMoves(advised) {
  reveal({ whose: advised });
  showPad();
  if (data.match) byId("outcomes").replaceChildren(...outcomeButtons());
  const chair = at.chairs[at.spot.seat];
  byId("all").textContent = `Every hand that ${playerName(chair)} could hold`;
}

function showHand() {
  const { seat, own } = at, typing = byId("typing");
  reveal({ cup: seat !== NONE, keys: seat !== NONE && own.faces && own.place === undefined, clear: game.hand });
  typing.replaceChildren();
  if (seat === NONE) {
    if (data.match) typing.append(make("p", {}, `You are ${at.safe.includes(game.seat) ? "safe" : "out"}. You can follow the rest.`));
    return;
  }
  const cup = cupOf(seat), missing = round.dice[seat] - (own.faces?.length ?? 0);
  byId("hand").ariaInvalid = Boolean(own.mistake);
  byId("held").replaceChildren(dice(cup.hands[own.place] ?? own.faces ?? []), own.place === cup.trappe ? " trappe" : "");
  if (own.mistake) typing.append(make("p", { class: "mistake" }, own.mistake));
  else if (missing === round.dice[seat]) typing.append(make("p", {}, make("b", {}, `Roll your ${diceCount(missing)}, and tap or type what you see.`)));
  else if (missing) typing.append(make("p", {}, `${diceCount(missing)} to go.`));
  const key = (face) => {
    const add = () => {
      byId("hand").value = [...at.own.faces, face].map((one) => written([one])).join(data.faces.length > 9 ? " " : "");
      changeHand();
      if (at.own.place !== undefined) markTap(); // the keys go, and the advice takes their place
    };
    return button({ "aria-label": `Add a ${written([face])}`, onclick: add }, die(face));
  };
  if (byId("keys").dataset.wild === String(round.wild)) return; // a key that stays keeps the focus
  byId("keys").dataset.wild = round.wild;
  byId("keys").replaceChildren(...data.faces.map((_, place) => key(place + 1)));
}

function changeHand() {
  amend({ hand: byId("hand").value.trim() });
  showRound();
}

function showTrail() {
  const steps = at.moves.map((move, i) => {
    const about = { "data-move": at.names[i], onclick: () => go({ bids: at.names.slice(0, i + 1) }) };
    const who = data.match ? [aside(subject([at.chairs[i % round.seats]]))] : [];
    return button(about, ...who, spoken(move, at.moves[i - 1]));
  });
  steps.at(-1)?.setAttribute("aria-current", "step");
  const start = button({ "data-move": "", onclick: () => go({ bids: [] }) }, "Start");
  byId("trail").replaceChildren(...(steps.length && !data.match ? [start] : []), ...steps);
}

function showTurn() {
  const { spot, call } = at, chair = at.chairs[spot.seat], opening = spot.last === NONE;
  let words;
  if (call) {
    const ask = data.match ? " Who lost?" : "";
    words = [`${they([chair], "calls", "call")} `, spoken(spot.last), call > round.bids ? " exactly right." : ".", ask];
  } else if (chair === game.seat) words = opening ? ["You open."] : ["Your turn, facing ", spoken(spot.last), "."];
  else words = [opening ? `What does ${playerName(chair)} open with?` : `What does ${playerName(chair)} say?`];
  byId("turn").replaceChildren(...words);
}

function start() {
  addEventListener("click", guardTap, true);
  addEventListener("popstate", () => openAddress(true));
  byId("hand").inputMode = data.keypad;
  byId("hand").oninput = changeHand;
  byId("hand").onkeydown = ({ key }) => {
    if (key === "Enter") byId("turn").focus({ preventScroll: true }); // which puts a phone's keyboard away
  };
  byId("clear").onclick = () => {
    byId("hand").value = "";
    changeHand();
  };
  byId("undo").onclick = undo;
  byId("restart").onclick = restart;
  byId("link").onclick = (event) => event.preventDefault(); // it is there to be copied
  byId("range").open = !data.match && matchMedia("(min-width: 1000px)").matches;
  openAddress(false);
}

if (window.DecompressionStream && [].with) start();
else showMistakes(["This page needs a browser from mid-2023 or later."]);
