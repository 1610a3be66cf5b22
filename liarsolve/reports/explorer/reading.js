// Reading the hands and bids that the user types.

const [SUM, ENS] = [-1, 0]; // as faces
const diceCount = (dice) => `${dice} ${dice === 1 ? "die" : "dice"}`;
const written = (hand) => hand.map((face) => data.faces[face - 1].label).join(" ");
const allFaces = written(data.faces.map((_, place) => place + 1));
const lookUp = (table, word) => (Object.hasOwn(table, word) ? table[word] : undefined);

/** An action's text. A bid that leaves zhai must say so. */
function nameOf(action, last) {
  const { name, words, zhai } = round.actions[action];
  const fei = isBid(action) && round.actions[last]?.zhai && !zhai ? " fei" : "";
  return { name: name + fei, words: words + fei };
}

/** What is left of the text after each of these words that it starts with, and the text itself. */
const withoutStart = (text, words) => [text, ...words.filter((word) => text.startsWith(word)).map((word) => text.slice(word.length).trim())];
const withoutEnd = (text, words) => [text, ...words.filter((word) => text.endsWith(word)).map((word) => text.slice(0, -word.length).trim())];

function countsOf(word) {
  if (/^\d+$/.test(word)) return [Number(word)];
  return lookUp(data.words.counts, word.replaceAll("-", " ")) ?? [];
}

function facesOf(text) {
  const { joins, endings, faces } = data.words;
  const words = withoutStart(text, joins).flatMap((rest) => withoutEnd(rest, endings));
  const faceOf = (word) => lookUp(faces, word) ?? (/^[1-9]\d*$/.test(word) ? Number(word) : undefined);
  return words.map(faceOf).filter((face) => face !== undefined);
}

/** Every count and face that the text could be. */
function claimsOf(text) {
  const claims = [];
  for (const bare of withoutStart(text, data.words.preambles)) {
    if (round.onSum) claims.push(...withoutStart(bare, data.words.sums).flatMap(countsOf).map((count) => [count, SUM]));
    for (let cut = 1; cut < bare.length; cut++) {
      for (const count of countsOf(bare.slice(0, cut).trim())) {
        claims.push(...facesOf(bare.slice(cut).trim()).map((face) => [count, face]));
      }
    }
  }
  return claims;
}

/** The bids of this round that the text could be. With no flag, one is zhai if the last was, or it must be. */
function bidsOf(text, { seat, last }) {
  const flag = ["zhai", "fei"].find((name) => withoutEnd(text, data.words[name]).length > 1);
  const claims = claimsOf(flag ? withoutEnd(text, data.words[flag])[1] : text);
  const zhai = flag ? flag === "zhai" : Boolean(round.actions[last]?.zhai);
  const bids = claims.map(([count, face]) => {
    const named = [...round.actions.keys()].filter((bid) => round.actions[bid].count === count && round.actions[bid].face === face);
    const meant = named.filter((bid) => round.actions[bid].zhai === zhai);
    const readings = flag || zhai ? meant : [...meant, ...named];
    return readings.find((bid) => !fault(seat, last, bid)) ?? readings[0];
  });
  return { claims, bids: [...new Set(bids)].filter((bid) => bid !== undefined) };
}

/** The `action` that the text names at this spot, or the `mistake` in it. */
function readMove(typed, spot) {
  const text = typed.slice(0, 200).normalize("NFKC").toLowerCase().replace(/[’‘´`]/g, "'").replace(/\s+/g, " ").replace(/^ |[ !.?]+$/g, "");
  const call = lookUp(data.words.calls, text);
  if (call) {
    const action = round.actions.findIndex(({ name }) => name === call);
    if (action === NONE) return { mistake: "There is no exact call in this round." };
    return spot.last === NONE ? { mistake: "There is no bid to call. The opener must bid." } : { action };
  }
  const { claims, bids } = bidsOf(text, spot), names = bids.map((bid) => nameOf(bid, spot.last).name);
  if (bids.length > 1) return { mistake: `“${typed}” could be ${names.join(" or ")}. Write it so.` };
  if (!bids.length) {
    const [lowest, highest] = [0, round.bids - 1].map((bid) => round.actions[bid].name);
    const face = claims.at(-1)?.[1];
    const why = face > data.faces.length ? `these dice have no face ${face}` : `its bids run from ${lowest} to ${highest}`;
    return { mistake: `“${typed}” is not a bid in this round: ${why}.` };
  }
  const why = fault(spot.seat, spot.last, bids[0]);
  if (!why) return { action: bids[0] };
  const what = spot.last === NONE ? "cannot open" : `is not a raise after ${round.actions[spot.last].name}`;
  return { mistake: `${names[0]} ${what}: ${why}.` };
}

/** The `faces` typed so far, with the hand's `place` among the cup's once all are there; or the `mistake`. */
function readHand(text, cup) {
  const tidy = text.normalize("NFKC").toUpperCase().replace(/[⚀-⚅]/g, (pips) => ` ${pips.charCodeAt(0) - 0x267f} `);
  const words = tidy.replaceAll("★", "*").split(/[\s,;.·、/()[\]-]+/).filter(Boolean), size = cup.hands[0].length;
  const faceOf = (word) => data.faces.findIndex(({ label }, place) => word === label || word === String(place + 1)) + 1;
  const spaced = words.length > 1 && words.every(faceOf), joined = words.join("");
  const readings = spaced ? [words] : [words, [...joined], joined.match(/10|./gu) ?? []];
  const sound = readings.map((reading) => reading.map(faceOf)).filter((faces) => faces.every(Boolean));
  const faces = sound.find((faces) => faces.length === size) ?? sound.find((faces) => faces.length < size);
  if (faces?.length === size) {
    const sorted = String(faces.toSorted((a, b) => a - b));
    return { faces, place: cup.hands.findIndex((hand) => String(hand) === sorted) };
  }
  if (faces) return { faces };
  if (sound.length) return { mistake: `That is ${diceCount(sound[0].length)}. This cup holds ${diceCount(size)}.` };
  const wrong = (words.length === size ? words : readings.at(-1)).find((word) => !faceOf(word));
  return { mistake: `“${wrong}” is not a face. These dice have ${allFaces}.` };
}
