// Arrays as colour in a panel: heat maps, pictures and small matrices.
import { add } from "./dom.js";
import { clamp, format } from "./maths.js";

/** @typedef {import("./panel.js").Panel} Panel */

/** Past this share of a scale, a cell is so dark that its number is written in white. */
const DARK = 0.66;

/** Values as red, green, blue and opacity, on a colour map that runs from low to high.
 * @param {number[]} values @param {number[][]} stops @param {number[]} range */
export function coloured(values, stops, [low, high]) {
  const bytes = new Uint8ClampedArray(4 * values.length).fill(255);
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) throw new RangeError("Cannot colour NaN.");
    const at = clamp((values[i] - low) / (high - low), 0, 1) * (stops.length - 1);
    const stop = Math.floor(at);
    const below = stops[stop];
    const above = stops[Math.ceil(at)];
    for (let c = 0; c < 3; c++) bytes[4 * i + c] = below[c] + (at - stop) * (above[c] - below[c]);
  }
  return bytes;
}

/** The colour of a number on a cell of the signed map. @param {number} share from -1 to 1 */
export const inkOn = (share) => (Math.abs(share) > DARK ? "#fff" : "#000");

/** @param {Element} parent @param {number[][]} stops @param {number[]} range */
export function colourBar(parent, stops, [low, high]) {
  const bar = add(parent, "span", { textContent: format(low, 2) });
  add(bar, "b").style.background = `linear-gradient(90deg, ${stops.map((rgb) => `rgb(${rgb})`)})`;
  bar.append(format(high, 2));
}

const tile = document.createElement("canvas");

/** Fill the axes with cells, the first row on top. Any map but grey gets a colour bar.
 * @param {Panel} panel @param {number[]} values @param {number} columns @param {string} map
 * @param {{top?: number, low?: number, smooth?: boolean}} options a function's samples are
 *   drawn smoothly, and a picture's pixels as squares */
export function image(panel, values, columns, map, options = {}) {
  const { top = 1, low = map === "signed" ? -top : 0, smooth = false } = options;
  const [{ pen, area }, stops] = [panel, panel.look.maps[map]];
  const picture = new ImageData(coloured(values, stops, [low, top]), columns);
  Object.assign(tile, { width: picture.width, height: picture.height });
  tile.getContext("2d")?.putImageData(picture, 0, 0);
  pen.imageSmoothingEnabled = smooth;
  pen.drawImage(tile, area.left, area.top, area.width, area.height);
  if (map !== "grey") colourBar(panel.key, stops, [low, top]);
}

/** A picture on axes that count pixels from the top left.
 * @param {Panel} panel @param {number[]} pixels @param {string} map
 * @param {{top?: number, low?: number}} scale */
export function picture(panel, pixels, map, scale) {
  const [tall, wide] = panel.layout.pixels ?? [];
  image(panel.clear([-0.5, wide - 0.5], [tall - 0.5, -0.5]), pixels, wide, map, scale);
}

/** A small signed matrix with its numbers.
 * @param {Panel} panel @param {number[][]} rows
 * @param {string[][]} names of columns and of rows @param {number} top */
export function matrix(panel, rows, names, top) {
  panel.clear([0, rows[0].length], [rows.length, 0], names);
  image(panel, rows.flat(), rows[0].length, "signed", { top });
  rows.forEach((row, i) =>
    row.forEach((value, j) => {
      const digits = Math.abs(value) < 10 ? 2 : Math.abs(value) < 100 ? 1 : 0;
      panel.text([j + 0.5, i + 0.5], format(Number(value.toFixed(digits)), 5), inkOn(value / top));
    }),
  );
}
