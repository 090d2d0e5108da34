// The page's address holds each explorer's settings. So a link, a reload and Back are one thing.

/** @typedef {import("./controls.js").State} State */
/** @typedef {import("./controls.js").Control} Control */

/** A setting as a link holds it. A field that has no number in range goes as text.
 * @param {Control} control @param {any} value @returns {any} */
function toLink(control, value) {
  const { type, low, high } = control;
  if (type === "number" && Array.isArray(value)) return value.map((x) => toLink(control, x));
  if (type !== "number" || (value >= low && value <= high)) return value;
  return Number.isNaN(value) ? null : String(value);
}

/** The setting that a link means, or undefined if the control cannot have it.
 * @param {Control} control @param {any} value @returns {any} */
function fromLink(control, value) {
  const { type, low, high, options, lengths, only } = control;
  if (type === "number" && Array.isArray(value)) {
    const numbers = value.map((x) => fromLink(control, x));
    return numbers.length > 1 && numbers.every((x) => typeof x === "number") ? numbers : undefined;
  }
  const highs = [high].flat();
  /** @param {unknown} x */
  const inRange = (x, i = 0) => typeof x === "number" && x >= low && x <= highs[i % highs.length];
  if (type === "number" && value === null) return NaN;
  if (type === "number" && typeof value === "string" && Number(value)) return Number(value);
  const allowed =
    type === "choice"
      ? typeof value === "string" && Object.hasOwn(options, value)
      : type === "list"
        ? Array.isArray(value) && lengths.includes(value.length) && value.every(inRange)
        : (only?.includes(value) ?? inRange(value));
  return allowed ? value : undefined;
}

/** The settings that differ from the defaults, as JSON; null if none does.
 * @param {Control[]} controls @param {State} state */
export function encode(controls, state) {
  const changed = controls
    .filter((c) => String(c.value) !== String(state[c.name]))
    .map((c) => [c.name, toLink(c, state[c.name])]);
  return changed.length ? JSON.stringify(Object.fromEntries(changed)) : null;
}

/** The settings in a link; null if any of them is mangled.
 * @param {Control[]} controls @param {string | null} text @returns {State | null} */
export function decode(controls, text) {
  try {
    const found = Object.entries(JSON.parse(text ?? "{}")).map(([name, value]) => {
      const control = controls.find((c) => c.name === name);
      return [name, control && fromLink(control, value)];
    });
    return found.some(([, value]) => value === undefined) ? null : Object.fromEntries(found);
  } catch {
    return null;
  }
}

/** @param {string} key */
export const readAddress = (key) => new URLSearchParams(location.search).get(key);

/** The page's address, with these settings. @param {string} key @param {string | null} text */
export function addressWith(key, text) {
  const address = new URL(location.href);
  if (text === null) address.searchParams.delete(key);
  else address.searchParams.set(key, text);
  return address;
}

/** Change the address, and add nothing to the history.
 * @param {string} key @param {string | null} text */
export function writeAddress(key, text) {
  if (text === readAddress(key)) return;
  try {
    history.replaceState(history.state, "", addressWith(key, text));
  } catch {
    // A notebook's sandboxed frame has no address of its own to change.
  }
}
