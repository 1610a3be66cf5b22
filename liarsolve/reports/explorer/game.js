// The game so far. The address holds all of it, so a reload keeps it and every position has a link:
//
//   #bids=4x2,5x3&hand=133&seat=0
//
// A match adds `opens`, a `name` for each chair, and a `done=BIDS~HAND~ENDING` for each finished
// round. A chair is a player's place at the table, and lasts. A seat counts from this round's opener.
// The address's `seat` is the user's chair, which in a single round is the same thing.

const CHAIRS = [...data.positions[0].cups.keys()];
const KEYS = data.match ? ["name", "seat", "opens", "done", "bids", "hand"] : ["bids", "hand", "seat"];
const LONGEST_NAME = 20;

const splitBids = (text) => text.split(/[,;]/).map((part) => part.trim()).filter(Boolean);

function address({ names, seat, opens, done, bids, hand }) {
  const pairs = [];
  if (names.some(Boolean)) pairs.push(...names.map((name) => ["name", name]));
  if (opens !== null) pairs.push(["opens", opens]);
  pairs.push(...done.map((past) => ["done", [past.bids, past.hand.replaceAll("~", ""), past.ending].join("~")]));
  pairs.push(["bids", bids.join(",")]);
  if (hand) pairs.push(["hand", hand]);
  if (seat !== null) pairs.push(["seat", seat]);
  return `#${new URLSearchParams(pairs)}`.replaceAll("%2C", ",").replaceAll("%7E", "~");
}

/** The game that an address holds, less whatever its `mistakes` are about. */
function readAddress(hash) {
  const pairs = new URLSearchParams(hash.slice(1)), mistakes = [];
  for (const key of new Set(pairs.keys())) {
    if (!KEYS.includes(key)) mistakes.push(`The address has “${key}”, but this page reads only ${listed(KEYS)}.`);
    else if (pairs.getAll(key).length > 1 && key !== "name" && key !== "done") mistakes.push(`The address gives ${key} twice.`);
  }
  const all = (key) => (KEYS.includes(key) ? pairs.getAll(key) : []);
  const chair = (key) => {
    const [text] = all(key), found = CHAIRS.find((number) => String(number) === text?.trim());
    if (text && found === undefined) mistakes.push(`There is no ${key}=${text} at this table: its seats run from 0 to ${CHAIRS.at(-1)}.`);
    return found ?? null;
  };
  if (all("name").length > CHAIRS.length) mistakes.push(`The address names more than ${CHAIRS.length} players.`);
  const game = {
    names: CHAIRS.map((number) => (all("name")[number] ?? "").trim().slice(0, LONGEST_NAME)),
    seat: chair("seat"),
    opens: chair("opens"),
    done: all("done").map((text) => {
      const [bids, hand = "", ending = ""] = text.split("~");
      return { bids: splitBids(bids), hand, ending: /^\d+$/.test(ending) ? Number(ending) : NONE };
    }),
    bids: splitBids(pairs.get("bids") ?? data.start),
    hand: pairs.get("hand") ?? "",
  };
  return { game, mistakes };
}

/** The table after this ending: its `position`, if any, the `chairs` by seat, and those that are `safe`. */
function tableAfter({ chairs, safe }, ending) {
  return {
    position: data.positions[ending.next] ?? null,
    chairs: ending.seats.map((seat) => chairs[seat]),
    safe: [...safe, ...ending.safe.map((seat) => chairs[seat])],
  };
}

/** The table after the finished rounds, as far as they make sense. `rounds` says how far that is. */
function followRounds({ opens, done }) {
  let table = { position: data.positions[0], chairs: CHAIRS.map((seat) => (seat + (opens ?? 0)) % CHAIRS.length), safe: [] };
  let rounds = 0;
  for (const past of done) {
    const ending = table.position?.endings[past.ending];
    if (!ending) break;
    table = tableAfter(table, ending);
    rounds++;
  }
  return { ...table, rounds };
}

/** The bids, followed as far as they are legal. A `call` ends the round. */
function followBids(position, bids) {
  const found = { spot: Spot.start(position), moves: [], names: [], call: null, mistake: "" };
  for (const text of bids) {
    const { action, mistake } = readMove(text, found.spot);
    found.mistake = found.call ? `“${text}” comes after the call, which ended the round.` : mistake;
    if (found.mistake) break;
    found.moves.push(action);
    found.names.push(nameOf(action, found.spot.last).name);
    if (isBid(action)) found.spot = found.spot.after(action);
    else found.call = action;
  }
  return found;
}

const newDeal = () => Math.floor(Math.random() * 2 ** 32);

/** A number from 0 to 1 that stays the same for this deal and these bids, and tells nothing of others. */
function luck(deal, bids) {
  let state = deal;
  for (const number of [...bids, bids.length]) {
    state = Math.imul(state + number + 0x9e3779b9, 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
    state ^= state >>> 16;
  }
  return (state >>> 0) / 2 ** 32;
}

// A phone may close the tab, and open the file again with no address. Where storage is forbidden,
// the address still keeps the game.

function storeMatch(hash, deal) {
  try {
    localStorage.setItem(data.match.key, JSON.stringify({ hash, deal }));
  } catch {}
}

function storedMatch() {
  try {
    return JSON.parse(localStorage.getItem(data.match.key));
  } catch {
    return null;
  }
}
