/** Reads the arrays that `books.py` writes. */

const MOST = 2 ** 16 - 1;

/** @param {string} text */
export async function unpack(text) {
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

/** @param {number} packed */
export function chanceOf(packed) {
  return Math.sin(((Math.PI / 2) * packed) / MOST) ** 2;
}
