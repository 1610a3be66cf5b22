// Reading what the user wrote. The address holds the whole state, so every position has a link:
// #bids=4x2,5x3&hand=133&seat=0.

const diceCount = (dice) => `${dice} ${dice === 1 ? "die" : "dice"}`;
const written = (hand) => hand.map((face) => data.faces[face - 1].label).join(" ");
const allFaces = written(data.faces.map((_, place) => place + 1));

/** An action's text. A bid that leaves zhai must say so. */
function nameOf(action, last) {
  const { name, words, zhai } = data.actions[action];
  const fei = isBid(action) && data.actions[last]?.zhai && !zhai ? " fei" : "";
  return { name: name + fei, words: words + fei };
}

function address(names, { hand, seat, seated }) {
  const state = new URLSearchParams({ bids: names.join(","), ...(hand && { hand }), ...((hand || seated) && { seat }) });
  return `#${state}`.replaceAll("%2C", ",");
}

/** The action that the text names, or NONE. With no flag, a bid is zhai if the last was, or it must be. */
function readAction(text, { seat, last }) {
  const tidy = (words) => words.normalize("NFKC").toLowerCase().replace(/[×*]/, "x").replace(/\s/g, "");
  const split = (words) => /^(.*?)(zhai|fei)?$/.exec(tidy(words)).slice(1);
  const [claim, flag] = split(text), zhai = flag ? flag === "zhai" : Boolean(data.actions[last]?.zhai);
  const named = [...data.actions.keys()].filter((action) => {
    const { name, words } = data.actions[action];
    return split(name)[0] === claim || split(words)[0] === claim;
  });
  const meant = named.find((action) => data.actions[action].zhai === zhai);
  if (flag) return meant ?? NONE;
  const readings = meant === undefined ? named : [meant, ...named];
  return readings.find((action) => !fault(seat, last, action)) ?? readings[0] ?? NONE;
}

/** Why the text is not a move at this spot, or "". */
function misstep(text, action, spot) {
  if (action === NONE) {
    const face = /\d\s*[x×*]\s*(\d+)/i.exec(text)?.[1], [lowest, highest] = [0, data.bids - 1].map((n) => data.actions[n].name);
    const why = face && !data.faces[face - 1] ? `these dice have no face ${face}` : `its bids run from ${lowest} to ${highest}`;
    return `“${text}” is not a bid in this round: ${why}.`;
  }
  if (!isBid(action)) return spot.last === NONE ? "There is no bid to call. The opener must bid." : "";
  const why = fault(spot.seat, spot.last, action), { name } = nameOf(action, spot.last);
  if (!why) return "";
  return spot.last === NONE ? `${name} cannot open: ${why}.` : `${name} is not a raise after ${data.actions[spot.last].name}: ${why}.`;
}

/** The address, followed as far as its moves are legal. `call` ends the round. */
function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  const at = { spot: Spot.start(), moves: [], names: [], call: null, mistake: "" };
  for (const text of (state.get("bids") ?? data.start).split(/[,;]/).map((part) => part.trim()).filter(Boolean)) {
    const action = readAction(text, at.spot);
    at.mistake = at.call ? `“${text}” comes after the call, which ended the round.` : misstep(text, action, at.spot);
    if (at.mistake) break;
    at.moves.push(action);
    at.names.push(nameOf(action, at.spot.last).name);
    if (isBid(action)) at.spot = at.spot.after(action);
    else at.call = action;
  }
  const hand = state.get("hand") ?? "", seat = [...data.seats.keys()].find((seat) => String(seat) === state.get("seat"));
  return { ...at, hand, seat: seat ?? at.spot.seat, seated: !hand && seat !== undefined };
}

/** The hand's `place` among the cup's, or the `mistake` in it. */
function readHand(text, cup) {
  const tidy = text.normalize("NFKC").toUpperCase().replace(/[⚀-⚅]/g, (pips) => ` ${pips.charCodeAt(0) - 0x267f} `);
  const words = tidy.replaceAll("★", "*").split(/[\s,;.·、/()[\]-]+/).filter(Boolean), size = cup.hands[0].length;
  const faceOf = (word) => data.faces.findIndex(({ label }, place) => word === label || word === String(place + 1)) + 1;
  const readings = [words, [...words.join("")], words.join("").match(/10|./gu) ?? []];
  const sound = readings.map((reading) => reading.map(faceOf)).filter((faces) => faces.every(Boolean));
  const faces = sound.find((faces) => faces.length === size)?.sort((a, b) => a - b);
  if (faces) return { place: cup.hands.findIndex((hand) => String(hand) === String(faces)) };
  if (sound.length) return { mistake: `That is ${diceCount(sound[0].length)}. This cup holds ${diceCount(size)}.` };
  const stray = readings[words.length === size ? 0 : 2].find((word) => !faceOf(word));
  return { mistake: `“${stray}” is not a face. These dice have ${allFaces}.` };
}
