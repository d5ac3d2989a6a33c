/** Tables hold whole numbers up to `MOST`. This reads those that `tables.py` writes. */

export const MOST = 2 ** 16 - 1;

/** @param {string} text */
async function unpack(text) {
  const letters = atob(text);
  const compressed = new Uint8Array(letters.length);
  for (let place = 0; place < letters.length; place++) {
    compressed[place] = letters.charCodeAt(place);
  }
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const values = new Uint16Array(bytes.length / 2);
  for (let place = 0, value = 0; place < values.length; place++) {
    value = (value + bytes[place] + 256 * bytes[values.length + place]) & MOST;
    values[place] = value;
  }
  return values;
}

/** The same data, with each `{ packed }` in it as its numbers. @param {any} data @returns {Promise<any>} */
export async function unpacked(data) {
  if (typeof data !== "object" || Array.isArray(data)) return data;
  if (data.packed !== undefined) return unpack(data.packed);
  const parts = Object.entries(data).map(async ([key, part]) => [key, await unpacked(part)]);
  return Object.fromEntries(await Promise.all(parts));
}

/** @param {number} packed */
export function chanceOf(packed) {
  return Math.sin(((Math.PI / 2) * packed) / MOST) ** 2;
}

/** As an angle, which tells apart the chances nearest to 0 and to 1. @param {number} chance */
export function packedChance(chance) {
  return Math.round(
    (MOST * Math.asin(Math.sqrt(Math.min(Math.max(chance, 0), 1)))) / (Math.PI / 2),
  );
}
