// The page's data. A round stays packed until the game comes to it, and only one is kept unpacked.

const NONE = -1;
const data = JSON.parse(document.getElementById("data").textContent);
const row = (table, index) => table.values.subarray(index * table.width, (index + 1) * table.width);
let round = null; // the one on show
let latest = {}; // the last one asked for: its number, and the promise of it
let arrived = 0; // how many rounds the browser has read from the file
const onArrival = [];

/** The file calls this after each round. */
function arrive(rounds) {
  arrived = rounds;
  for (const resume of onArrival.splice(0)) resume();
}

addEventListener("DOMContentLoaded", () => arrive(Infinity));

async function unpackTable(table) {
  const letters = atob(table.packed), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  table.values = new globalThis[table.type](await new Response(stream).arrayBuffer());
  delete table.packed;
}

/** Give each node its first child and its next sibling. */
function link(plan) {
  const parents = plan.parents.values;
  plan.first = new Int32Array(parents.length).fill(NONE);
  plan.sibling = new Int32Array(parents.length).fill(NONE);
  for (let node = parents.length - 1; node >= 0; node--) {
    if (parents[node] === NONE) continue;
    plan.sibling[node] = plan.first[parents[node]];
    plan.first[parents[node]] = node;
  }
}

/** It fails if the file is cut short or damaged. */
async function unpack(number) {
  while (arrived <= number) await new Promise((resume) => onArrival.push(resume));
  const found = JSON.parse(document.getElementById(`round-${number}`).textContent);
  const parts = [found, ...found.plans, ...Object.values(found.cups)].flatMap(Object.values);
  await Promise.all(parts.filter((part) => part?.packed).map(unpackTable));
  found.plans.forEach(link);
  return { ...found, seats: found.dice.length, foldings: new Map() };
}

function unpacked(number) {
  if (latest.number !== number) latest = { number, promise: unpack(number) };
  return latest.promise;
}
