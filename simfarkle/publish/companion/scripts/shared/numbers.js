/** Small helpers for arrays of numbers. */

/** @param {number} count */
export function upTo(count) {
  return Array.from({ length: count }, (_, place) => place);
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** The places of the largest. @param {number[]} values */
export function leaders(values) {
  const most = Math.max(...values);
  return upTo(values.length).filter((place) => values[place] === most);
}

/** @template T @param {T[]} items @param {number} first May be negative. */
export function startingAt(items, first) {
  return [...items.slice(first), ...items.slice(0, first)];
}

/** The rest divide what `own` leaves, as their odds go. @param {number} own @param {number[]} odds */
export function withRest(own, odds) {
  const weights = odds.map((each) => Math.max(each, 1e-300));
  const shares = weights.map((weight) => (weight / sum(weights)) * Math.max(1 - own, 0));
  return [own, ...shares.map((share) => (share < 1e-200 ? 0 : share))];
}

/**
 * Keeps the latest results only, since a page may stay open for many games.
 * @template T @param {number} most @returns {(key: string | number, make: () => T) => T}
 */
export function newMemory(most) {
  /** @type {Map<string | number, T>} */
  const known = new Map();
  return (key, make) => {
    let value = known.get(key);
    if (value === undefined) {
      value = make();
      if (known.size >= most) known.delete(known.keys().next().value ?? key);
      known.set(key, value);
    }
    return value;
  };
}

/** @param {number} one @param {number} other @returns {number} */
export function gcd(one, other) {
  return other ? gcd(other, one % other) : one;
}

/** @param {number} one @param {number} other */
export function lcm(one, other) {
  return (one * other) / gcd(one, other);
}

/** @param {number} number @param {number} digits That count. */
export function rounded(number, digits) {
  return Number(number.toPrecision(digits));
}
