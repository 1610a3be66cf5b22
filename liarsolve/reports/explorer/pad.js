// The pad: a button for each legal move, with a column for each face and the lowest raises on top.

const PAD_ROWS = 4; // at least, until the user asks for higher bids
const PAD_COLUMNS = 7;

const callWords = (call) => (call === round.bids ? "Call: lift the cups" : "Call it exactly right");

function moveButton(action, attributes, ...label) {
  const { name } = nameOf(action, at.spot.last), bids = [...at.names, name];
  return button({ "data-move": name, onclick: () => go({ bids }), ...attributes }, ...label);
}

/** With its share of the solution's moves here, while that means something. */
function padButton(bid) {
  const { spot } = at, { count, face, zhai, colour } = round.actions[bid], share = spot.overall(bid);
  const marks = face > ENS ? [String(count), die(face)] : [face === ENS ? `${count} ens` : String(count)];
  const leavesZhai = round.actions[spot.last]?.zhai && !zhai;
  const notes = [];
  if (zhai || leavesZhai) notes.push(zhai ? "zhai" : "fei");
  if (share >= 0.005 && onPath()) notes.push(share > 0.99 ? ">99%" : `${Math.round(100 * share)}%`);
  const label = picture(nameOf(bid, spot.last).words, ...marks);
  return moveButton(bid, { style: `--colour: ${colour}` }, label, aside(notes.join(" ")));
}

/** The legal bids, by what they count. */
function padColumns(bids) {
  const columns = new Map();
  for (const bid of bids) {
    const { claim } = round.actions[bid];
    columns.set(claim, [...(columns.get(claim) ?? []), bid]);
  }
  return [...columns.values()].sort((a, b) => round.actions[a[0]].face - round.actions[b[0]].face);
}

/** Columns side by side, with equal counts abreast as far as they can be. A lone one is laid out in rows. */
function padBlock(columns, rows) {
  const block = (across, cells) => make("div", { class: "columns", style: `--across: ${across}` }, ...cells);
  if (columns.length === 1) return block(6, columns[0].slice(0, 6 * rows).map(padButton));
  const lowest = (column) => round.actions[column[0]].count, counts = columns.map(lowest);
  const cells = columns.map((column) => {
    const gap = counts.includes(lowest(column) - 1) ? [make("span")] : [];
    return make("div", { class: "column" }, ...gap, ...column.slice(0, rows - gap.length).map(padButton));
  });
  return block(Math.min(columns.length, PAD_COLUMNS), cells);
}

function showPad(everyBid = false) {
  const { spot } = at, bids = spot.legal.filter(isBid), columns = padColumns(bids);
  const calls = spot.legal.filter((action) => !isBid(action));
  const common = (bid) => spot.stray === NONE && spot.overall(bid) > 0.02;
  const rows = everyBid ? bids.length + 1 : Math.max(PAD_ROWS, ...columns.map((column) => column.findLastIndex(common) + 2));
  const staysZhai = Boolean(round.actions[spot.last]?.zhai);
  const blocks = [staysZhai, !staysZhai].map((zhai) => columns.filter((column) => round.actions[column[0]].zhai === zhai));
  byId("calls").replaceChildren(...calls.map((call) => moveButton(call, {}, callWords(call))));
  byId("pad").replaceChildren(...blocks.filter((block) => block.length).map((block) => padBlock(block, rows)));
  byId("bid").placeholder = `or type ${bids.length ? nameOf(bids[bids.length >> 2], spot.last).name : "call"}`;
  reveal({ shares: byId("pad").textContent.includes("%"), higher: byId("pad").querySelectorAll("button").length < bids.length });
}

byId("higher").onclick = () => {
  markTap();
  showPad(true);
};

byId("bid").oninput = () => reveal({ refusal: false });

byId("say").onsubmit = (event) => {
  event.preventDefault();
  const typed = byId("bid").value.trim();
  if (!typed) return;
  const { action, mistake } = readMove(typed, at.spot);
  byId("refusal").textContent = mistake ?? "";
  reveal({ refusal: mistake });
  if (!mistake) go({ bids: [...at.names, nameOf(action, at.spot.last).name] });
};
