// The people at the table: who sits where, who lost the round, and how the match stands.

/** What a chair's player is called, in the middle of a sentence. */
function playerName(chair) {
  if (chair === game.seat) return "you";
  if (!data.match) return data.seatNames[chair];
  const name = game.names[chair], shared = game.names.filter((other) => other === name).length > 1;
  if (!name) return `Player ${chair + 1}`;
  return shared ? `${name} (${chair + 1})` : name;
}

/** These players, to begin a sentence. A name that the user typed keeps its spelling. */
function subject(chairs) {
  const names = listed(chairs.map(playerName));
  return chairs[0] === game.seat || !data.match ? capital(names) : names;
}

/** "Bo drops", "You drop", "Bo and you drop". */
function they(chairs, singular, plural) {
  return `${subject(chairs)} ${chairs.length > 1 || chairs[0] === game.seat ? plural : singular}`;
}

function showSetup() {
  const { cups } = data.positions[0], form = byId("setup"), even = cups.every((cup) => cup === cups[0]);
  const choice = (name, chair, label) => make("label", {}, make("input", { type: "radio", name, value: chair }), label);
  const rows = CHAIRS.map((chair) => {
    const about = { name: "name", value: game.names[chair], maxlength: LONGEST_NAME, autocomplete: "off" };
    const name = make("input", { ...about, placeholder: `Player ${chair + 1}`, "aria-label": `Name of player ${chair + 1}` });
    const group = { class: "chair", role: "group", "aria-label": `Player ${chair + 1}` };
    return make("div", group, name, choice("seat", chair, "me"), choice("opens", chair, "opens"), aside());
  });
  byId("chairs").replaceChildren(...rows);
  form.elements.seat.value = game.seat ?? 0;
  form.elements.opens.value = 0;
  const entered = () => ({
    names: [...form.elements.name].map((input) => input.value.trim()),
    seat: Number(form.elements.seat.value),
  });
  const showCups = () => {
    const opens = Number(form.elements.opens.value);
    rows.forEach((line, chair) => (line.lastChild.textContent = even ? "" : diceCount(cups.at(chair - opens))));
  };
  showCups();
  form.oninput = () => {
    showCups();
    amend(entered());
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    go({ ...entered(), opens: Number(form.elements.opens.value), done: [], bids: [], hand: "" });
  };
}

/** In a single round the seats have no names, so the user picks one. */
function showSeats() {
  const places = ["I open", "I am 2nd", "I am 3rd", "I am 4th", "I am 5th", "I am 6th"];
  const seats = CHAIRS.map((seat) => {
    const pick = () => {
      amend({ seat });
      showRound();
      byId("seats").querySelector("[aria-pressed=true]").focus();
    };
    return button({ "data-seat": seat, "aria-pressed": seat === game.seat, onclick: pick }, places[seat]);
  });
  const ask = make("h2", { id: "where" }, "Pick your seat. When do you bid?");
  ask.hidden = game.seat !== null;
  byId("seats").replaceChildren(ask, ...seats);
}

const atStake = (position) => position.lives ?? position.cups;

function stakeCount(position, count) {
  if (!position.lives) return diceCount(count);
  return `${count} ${count === 1 ? "life" : "lives"}`;
}

/** What an ending does to the table, in sentences. */
function consequences(table, ending) {
  const then = tableAfter(table, ending);
  if (!then.position) return `${result(then)}.`;
  const changes = new Map();
  table.chairs.forEach((chair, seat) => {
    const stays = then.chairs.includes(chair), left = stays ? atStake(then.position)[then.chairs.indexOf(chair)] : 0;
    const change = stays ? left - atStake(table.position)[seat] : "out";
    if (change) changes.set(change, [...(changes.get(change) ?? []), chair]);
  });
  const sentences = [...changes].map(([change, chairs]) => {
    if (change === "out") return `${they(chairs, "is", "are")} ${then.safe.includes(chairs[0]) ? "safe" : "out"}.`;
    const verb = change > 0 ? they(chairs, "wins back", "win back") : they(chairs, "drops", "drop");
    return `${verb} ${stakeCount(table.position, Math.abs(change))}.`;
  });
  return [...sentences, `${they([then.chairs[0]], "opens", "open")}.`].join(" ");
}

/** How a finished match came out. */
function result({ safe }) {
  if (!data.match.oneLoser) return `${they(safe, "wins", "win")} the match`;
  return `${they(CHAIRS.filter((chair) => !safe.includes(chair)), "loses", "lose")} the match`;
}

/** The true counts, from 0 to the top one, at which the call that was made has this ending. */
function countsFor(ending) {
  const { spot, call, position } = at, widest = Math.max(...position.cups), bid = round.actions[spot.last].count;
  const margins = ending.ways.filter((way) => way[0] === call - round.bids && way[1] === spot.bidder).map((way) => way[2]);
  const counts = Array.from({ length: round.top + 1 }, (_, count) => count);
  return counts.filter((count) => margins.includes(clamp(count - bid, -widest, widest)));
}

function countWords(counts) {
  const [least, most] = [counts[0], counts.at(-1)], bid = round.actions[at.spot.last].count;
  if (least === most) return most ? `Exactly ${most}` : "None";
  if (least < bid && bid < most) return `Not exactly ${bid}`;
  if (most === round.top) return `${least} or more`;
  return least === 0 ? `${most} or fewer` : `${least} to ${most}`;
}

/** A button for each way that the round can have ended: after the call that was made, or after any. */
function outcomeButtons() {
  return at.position.endings.flatMap((ending, number) => {
    const counts = at.call ? countsFor(ending) : null;
    if (counts?.length === 0) return [];
    const done = [...game.done, { bids: at.names, hand: game.hand, ending: number }];
    const about = { class: "move outcome", "data-loser": at.chairs[ending.loser], onclick: () => go({ done, bids: [], hand: "" }, newDeal()) };
    const when = counts ? `${countWords(counts)}: ` : "";
    if (counts) about["data-counts"] = counts.join(" ");
    return [button(about, make("b", {}, `${subject([at.chairs[ending.loser]])} lost`), aside(when, consequences(at, ending)))];
  });
}

/** A single round ends with the cups lifted. */
function verdict() {
  const { spot, call } = at, [caller, bidder] = [spot.seat, spot.bidder].map((seat) => subject([seat]));
  const [claim, right, wrong] = call > round.bids ? ["exactly right", bidder, caller] : ["true", caller, bidder];
  const words = `Lift the cups. If the bid is ${claim}, ${right.toLowerCase()} lost; if not, ${wrong.toLowerCase()} did.`;
  const again = () => go({ bids: [], hand: "", seat: null }, newDeal());
  return [make("p", { id: "verdict" }, words), button({ class: "move main", onclick: again }, "New round")];
}

function showScore() {
  const { position, chairs, safe } = at, { oneLoser } = data.match;
  const fair = percent(oneLoser ? 1 - 1 / chairs.length : 1 / chairs.length);
  const rows = CHAIRS.map((chair) => {
    const seat = chairs.indexOf(chair), fate = safe.includes(chair) ? "safe" : "out";
    const figures = seat === NONE ? [fate, "", ""] : [stakeCount(position, atStake(position)[seat]), percent(position.chances[seat]), fair];
    return tableRow("td", [subject([chair]), ...figures], { "data-chair": chair, class: chair === game.seat ? "mine" : "" });
  });
  const headings = tableRow("th", ["player", "has", oneLoser ? "chance not to lose" : "chance to win", "fair share"]);
  const model = remark("The chances are from before this round's roll, if all play as the solution does.");
  byId("score").replaceChildren(make("h3", {}, "The match"), make("table", {}, headings, ...rows), model);
}
