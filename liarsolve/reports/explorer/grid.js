// The range grid: a button for each hand of the player in turn. The Tab key stops at one of them.

/** By hand: how often it bids as its seat has, with 1 for the likeliest. */
function arrivals(spot) {
  const shares = cupOf(spot.seat).priors.map((prior, hand) => spot.belief[spot.seat][hand] / prior);
  const most = Math.max(...shares);
  return shares.map((share) => share / most);
}

function handButton(spot, place, weight) {
  const cup = cupOf(spot.seat), rare = weight < data.rare;
  const played = [...spot.policy].filter(([, chances]) => chances[place]).sort(([one], [other]) => one - other);
  const parts = played.map(([action, chances]) => {
    const { name, colour, ink } = round.actions[action];
    const fits = weight > 0.75 && chances[place] > 0.125 * name.length;
    const style = `flex: ${100 * chances[place]} 0 0; height: ${30 + 70 * weight}%; background: ${colour}; color: ${ink}`;
    return make("span", { style }, fits ? (data.faces.at(-1).pips ? name : spoken(action)) : "");
  });
  const bar = make("span", { class: "bar" }, ...(rare ? [weight ? "rarely" : "never"] : parts));
  const kind = `hand${rare ? " never" : ""}${place === cup.trappe ? " trappe" : ""}`;
  const about = { class: kind, tabindex: -1, "aria-label": written(cup.hands[place]), "data-place": place };
  return make("button", about, dice(cup.hands[place]), bar);
}

/** It has thousands of marks, so it is drawn only while it is open. After a stray, no hand is ruled out. */
function showGrid() {
  byId("peek").replaceChildren();
  byId("grid").replaceChildren();
  if (!byId("range").open || !at?.spot || at.call) return;
  const { spot } = at, { bands, hands } = cupOf(spot.seat);
  const weights = onPath() ? arrivals(spot) : hands.map(() => 1);
  reveal({ heights: onPath() });
  const faces = [...new Set(bands.flatMap(([, blocks]) => Object.keys(blocks)))].sort((a, b) => a - b);
  const across = Math.min(faces.length, 7);
  const cell = Math.max(64, 14.8 * Math.min(hands[0].length, MOST_DICE) + 5);
  const sections = bands.flatMap(([label, blocks]) => {
    const parts = Object.entries(blocks).map(([face, places]) => {
      const grouped = label.startsWith("holds");
      const heading = grouped ? [make("span", { class: "small" }, "mostly ", dice([Number(face)]))] : [];
      const column = grouped && faces.length === across ? faces.indexOf(face) + 1 : "auto";
      const buttons = places.map((place) => handButton(spot, place, weights[place]));
      return make("div", { class: "block", style: `--column: ${column}` }, ...heading, ...buttons);
    });
    return [...(label ? [make("h3", {}, label)] : []), make("div", { class: "band" }, ...parts)];
  });
  byId("grid").style = `--faces: ${across}; --cell: ${cell}px`;
  byId("grid").replaceChildren(...sections);
  markHand(at.seat === spot.seat ? at.own.place : NONE);
}

const handButtons = () => [...byId("grid").querySelectorAll(".hand")];

function markHand(place) {
  const buttons = handButtons(), chosen = buttons.find((hand) => Number(hand.dataset.place) === place);
  for (const hand of buttons) {
    hand.setAttribute("aria-pressed", hand === chosen);
    hand.tabIndex = hand === (chosen ?? buttons[0]) ? 0 : -1;
  }
}

/** Show how another hand plays. The user's own hand and seat stay as they are. */
function peek(place) {
  const { seat } = at.spot, cup = cupOf(seat);
  const close = button({ onclick: () => byId("peek").replaceChildren() }, "Close");
  const heading = make("h3", {}, "With ", dice(cup.hands[place]), place === cup.trappe ? ", a trappe" : "");
  byId("peek").replaceChildren(close, heading, ...handFigures(seat, place));
  markHand(place);
}

byId("range").ontoggle = showGrid;
byId("skip").onclick = () => byId("rules").focus();

byId("grid").onclick = ({ target }) => {
  const hand = target.closest(".hand");
  if (!hand) return;
  markTap();
  peek(Number(hand.dataset.place));
};

byId("grid").onkeydown = (event) => {
  const buttons = handButtons(), here = buttons.indexOf(event.target);
  const steps = { ArrowLeft: here - 1, ArrowUp: here - 1, ArrowRight: here + 1, ArrowDown: here + 1 };
  const next = buttons[{ ...steps, Home: 0, End: buttons.length - 1 }[event.key]];
  if (!next || event.altKey) return;
  event.preventDefault();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
};
