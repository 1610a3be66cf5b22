"use strict";
// The address holds the whole state, as #bids=4x2,5x3&hand=1-3-3, so every position has a link.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const MOST_DICE = 8; // a larger hand is written as counts of its faces
let shown = { bids: null, spot: null, cup: null };

// Pieces of the page. Text only ever goes in as text.

function make(tag, attributes = {}, ...children) {
  const node = /^(svg|rect|circle|text)$/.test(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function die(face) {
  const { label, pips, letters } = data.faces[face - 1];
  const marks = pips
    ? pips.map(([cx, cy]) => make("circle", { cx, cy, r: pips.length > 1 ? 0.1 : 0.15 }))
    : [make("text", { x: 0.5, y: 0.73 }, letters)];
  const kind = face === data.wild ? "die wild" : "die";
  const body = make("rect", { x: 0.03, y: 0.03, width: 0.94, height: 0.94, rx: 0.18 });
  return make("svg", { class: kind, viewBox: "0 0 1 1", role: "img", "aria-label": label }, body, ...marks);
}

function dice(hand) {
  if (hand.length <= MOST_DICE) return hand.map(die);
  return [...new Set(hand)].flatMap((face) => [` ${hand.filter((f) => f === face).length}`, die(face)]);
}

function spoken(name) {
  const bid = /^(\d+)x(\d+)(.*)$/.exec(name);
  const parts = bid && data.faces[bid[2] - 1] ? [bid[1], die(Number(bid[2])), bid[3]] : [name];
  return make("span", { class: "bid" }, ...parts);
}

function percent(chance) {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? "0%" : "100%";
  return chance < 0.001 ? "<0.1%" : chance > 0.999 ? ">99.9%" : `${(100 * chance).toFixed(1)}%`;
}

const colourOf = (action) => `background: ${action.colour ?? "var(--faint)"}`;
const swatch = (action) => make("span", { class: "swatch", style: colourOf(action) });
const remark = (...text) => make("p", { class: "small" }, ...text);
const written = (hand) => hand.map((face) => data.faces[face - 1].label).join(" ");

// Reading the address and the user's hand.

function address(bids, hand = "") {
  const state = new URLSearchParams({ bids: bids.join(","), ...(hand && { hand }) });
  return `#${state}`.replaceAll("%2C", ",");
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  const bids = (state.get("bids") ?? data.start).toLowerCase().replaceAll("×", "x").split(",");
  return { bids: bids.map((bid) => bid.trim()).filter(Boolean), hand: state.get("hand") ?? "" };
}

/** The hand's place among the cup's, or -1. */
function readHand(text, cup) {
  const tidy = text.normalize("NFKC").toUpperCase().replace(/[⚀-⚅]/g, (pips) => ` ${pips.charCodeAt(0) - 0x267f} `);
  const words = tidy.replaceAll("★", "*").split(/[\s,;.·、/()[\]-]+/).filter(Boolean);
  const readings = [words, [...words.join("")], words.join("").match(/10|./g) ?? []];
  for (const reading of readings) {
    const faces = reading.map((word) => data.faces.findIndex(({ label }) => label === word) + 1 || Number(word));
    const key = String(faces.sort((a, b) => a - b));
    const place = cup.hands.findIndex((hand) => String(hand) === key);
    if (place >= 0) return place;
  }
  return -1;
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// Showing a position.

const holds = (bids) => Object.hasOwn(data.spots, bids.join(", "));

function moveLink(bids, ...label) {
  const kind = holds(bids) ? "move" : "move absent";
  return make("a", { class: kind, href: address(bids), "aria-label": bids.at(-1) ?? "Start" }, ...label);
}

function showTrail(bids) {
  const steps = [moveLink([], "Start"), ...bids.map((bid, i) => moveLink(bids.slice(0, i + 1), spoken(bid)))];
  steps.at(-1).setAttribute("aria-current", "step");
  byId("trail").replaceChildren(...steps);
}

function showActions({ bids, spot }) {
  const played = [], others = [];
  for (const action of spot.actions) {
    const often = action.play ? [make("b", {}, percent(action.overall))] : [];
    const label = [...(action.play ? [swatch(action)] : []), spoken(action.name), ...often];
    const isBid = /\d/.test(action.name);
    const move = isBid ? moveLink([...bids, action.name], ...label) : make("span", { class: "move" }, ...label);
    if (action.colour) played.push(move);
    else if (isBid) others.push(move);
  }
  byId("actions").replaceChildren(...played);
  byId("others").replaceChildren(...others);
  byId("unplayed").hidden = !others.length;
  byId("unplayed").open = false;
}

function handButton({ spot, cup }, place) {
  const weight = spot.arrivals[place] / Math.max(...spot.arrivals) || 0;
  const parts = spot.actions.filter((action) => action.play?.[place]).map((action) => {
    const size = `flex: ${action.play[place]} 0 0; height: ${30 + 70 * weight}%`;
    const fits = weight > 0.6 && action.play[place] / data.parts > 0.11 * action.name.length;
    const style = `${size}; ${colourOf(action)}; color: ${action.ink ?? "var(--ink)"}`;
    return make("span", { style }, fits ? (data.faces.at(-1).pips ? action.name : spoken(action.name)) : "");
  });
  const kind = `hand${weight < data.rare ? " never" : ""}${place === cup.trappe ? " trappe" : ""}`;
  const name = written(cup.hands[place]);
  const bar = make("span", { class: "bar" }, ...(weight < data.rare ? [weight ? "rarely" : "never"] : parts));
  const button = make("button", { class: kind, "aria-label": name, "data-place": place }, ...dice(cup.hands[place]), bar);
  button.onclick = () => {
    byId("hand").value = name;
    chooseHand();
    byId("answer").scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  return button;
}

function showGrid(position) {
  const { bands, hands } = position.cup;
  const faces = [...new Set(bands.flatMap(([, blocks]) => Object.keys(blocks)))].sort((a, b) => a - b);
  const across = Math.min(faces.length, 7);
  const cell = Math.max(52, 13.1 * Math.min(hands[0].length, MOST_DICE) + 5);
  const sections = bands.flatMap(([label, blocks]) => {
    const parts = Object.entries(blocks).map(([face, places]) => {
      const grouped = label.startsWith("holds");
      const heading = grouped ? [make("span", { class: "small" }, "mostly ", die(Number(face)))] : [];
      const column = grouped && faces.length === across ? faces.indexOf(face) + 1 : "auto";
      const buttons = places.map((place) => handButton(position, place));
      return make("div", { class: "block", style: `--column: ${column}` }, ...heading, ...buttons);
    });
    return [make("h3", {}, label), make("div", { class: "band" }, ...parts)];
  });
  byId("grid").style = `--faces: ${across}; --cell: ${cell}px`;
  byId("grid").replaceChildren(...sections);
}

function answerFor({ spot, cup }, text, place) {
  if (!text.trim()) return [];
  if (place < 0) {
    const example = byId("hand").placeholder, size = cup.hands[0].length;
    return [remark(`This cup holds ${size} ${size > 1 ? "dice" : "die"}. Write a hand as ${example}.`)];
  }
  const heading = make("p", {}, ...dice(cup.hands[place]), place === cup.trappe ? " trappe" : "");
  if (!spot.arrivals[place]) {
    return [heading, remark("This hand never bids this way, so it has no meaningful play here.")];
  }
  const figure = (value) => (Math.round((1000 * value) / data.parts) / 1000 + 0).toFixed(3);
  const worth = (action) => action.value?.[place] ?? 0, often = (action) => action.play?.[place] ?? 0;
  const listed = spot.actions.filter((action) => often(action) || action.value);
  listed.sort((a, b) => often(b) - often(a) || worth(b) - worth(a));
  const row = (tag, ...cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const rows = listed.filter((action, rank) => often(action) || rank < 6 || !/\d/.test(action.name)).map((action) => {
    const name = make("span", { "aria-label": action.name }, swatch(action), spoken(action.name));
    return row("td", name, percent(often(action) / data.parts), action.value ? figure(worth(action)) : "none");
  });
  const note = listed.some((action) => action.value)
    ? "A value is what the action earns if all play on as solved: a loss is -1."
    : "There are no values off the equilibrium path.";
  const arrival = spot.arrivals[place] < 1 ? ` This hand bids this way ${percent(spot.arrivals[place])} of the time.` : "";
  const rough = spot.arrivals[place] < data.rare * Math.max(...spot.arrivals) ? " So its play here may be rough." : "";
  return [heading, make("table", {}, row("th", "action", "frequency", "value"), ...rows), remark(note, arrival, rough)];
}

function showHand() {
  const text = byId("hand").value, place = readHand(text, shown.cup);
  byId("answer").replaceChildren(...answerFor(shown, text, place));
  for (const button of byId("grid").querySelectorAll(".hand")) {
    button.setAttribute("aria-pressed", Number(button.dataset.place) === place);
  }
  // The hand stays as the user moves on, so that one round can be followed to its end.
  for (const link of document.querySelectorAll("a.move")) {
    const bids = new URLSearchParams(link.hash.slice(1)).get("bids");
    link.href = address([bids], text.trim());
  }
  byId("link").href = address(shown.bids, text.trim());
}

function chooseHand() {
  history.replaceState(null, "", address(shown.bids, byId("hand").value.trim()));
  showHand();
}

async function show() {
  const asked = location.hash, { bids, hand } = readAddress();
  const spot = holds(bids) ? await unpack(data.spots[bids.join(", ")]) : null;
  if (location.hash !== asked) return;
  const seat = data.seats[bids.length % data.seats.length], cup = data.cups[seat.dice];
  showTrail(bids);
  byId("position").hidden = !spot;
  byId("missing").hidden = Boolean(spot);
  if (!spot) {
    byId("missing").textContent =
      "This line is not on this page: it is rare, never played or not legal, and was left out to keep " +
      "the page small. Go back a bid above, or ask liarsolve advise, which answers after any legal bids.";
    return;
  }
  shown = { bids, spot, cup };
  byId("turn").replaceChildren(`Turn: ${seat.name}`, ...(bids.length ? [", facing ", spoken(bids.at(-1))] : []));
  byId("standing").textContent = spot.standing;
  byId("hand").value = hand;
  byId("hand").placeholder = written(cup.hands[cup.hands.length >> 1]);
  showActions(shown);
  showGrid(shown);
  showHand();
}

byId("hand").oninput = chooseHand;
window.onhashchange = show;
if (window.DecompressionStream) show();
else Object.assign(byId("missing"), { hidden: false, textContent: "This page needs a browser from mid-2023 or later." });
