// Pieces of the page. Text only ever goes in as text.

const MOST_DICE = 8; // a larger hand is written as counts of its faces
const byId = (id) => document.getElementById(id);

/** An element. An attribute that is a function is a handler, such as onclick. */
function make(tag, attributes = {}, ...children) {
  const node = /^(svg|rect|circle|text)$/.test(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function reveal(parts) {
  for (const [id, shown] of Object.entries(parts)) byId(id).hidden = !shown;
}

/** Marks that a screen reader says in these words. */
const picture = (words, ...marks) => make("span", { class: "bid", role: "img", "aria-label": words }, ...marks);
const remark = (...text) => make("p", { class: "small" }, ...text);
const aside = (...text) => make("span", { class: "small" }, ...text);
const button = (attributes, ...label) => make("button", { class: "move", type: "button", ...attributes }, ...label);
const tableRow = (tag, cells, about = {}) => make("tr", about, ...cells.map((cell) => make(tag, {}, cell)));
const swatch = (action) => make("span", { class: "swatch", style: `background: ${round.actions[action].colour}` });
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const listed = (words) => (words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join(""));

function die(face) {
  const { pips, letters } = data.faces[face - 1];
  const marks = pips
    ? pips.map(([cx, cy]) => make("circle", { cx, cy, r: pips.length > 1 ? 0.1 : 0.15 }))
    : [make("text", { x: 0.5, y: 0.73 }, letters)];
  const kind = face === round.wild ? "die wild" : "die";
  const body = make("rect", { x: 0.03, y: 0.03, width: 0.94, height: 0.94, rx: 0.18 });
  return make("svg", { class: kind, viewBox: "0 0 1 1", "aria-hidden": true }, body, ...marks);
}

function dice(hand) {
  const counted = (face) => [` ${hand.filter((other) => other === face).length}`, die(face)];
  return picture(written(hand), ...(hand.length <= MOST_DICE ? hand.map(die) : [...new Set(hand)].flatMap(counted)));
}

/** An action, with a die for its face. */
function spoken(action, last = NONE) {
  const { name, words } = nameOf(action, last), bid = /^(\d+)x(\d+)(.*)$/.exec(name);
  return picture(words, ...(bid ? [bid[1], die(Number(bid[2])), bid[3]] : [name]));
}

/** A chance. It shows as 0% or 100% only if it is `proved` by the dice, whatever anyone has bid. */
function percent(chance, proved = false) {
  if (proved && (chance === 0 || chance === 1)) return `${100 * chance}%`;
  if (chance < 0.001) return "<0.1%";
  return chance > 0.999 ? ">99.9%" : `${(100 * chance).toFixed(1)}%`;
}

/** How often the solution makes a move. This is no chance about the dice, so its extremes are words. */
function often(share) {
  if (share > 1 - 1e-9) return "always";
  return share ? percent(share) : "never";
}
