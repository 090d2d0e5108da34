// A ring marks whatever can be dragged: a point of a list, a slider's value, or a pair of axes.
import { add } from "./dom.js";
import { clamp, turned } from "./maths.js";
import { apart, offSegment, pointerOf } from "./pointer.js";
import { nearest, stopsOf } from "./stops.js";

/** @typedef {import("./explorer.js").Explorer} Explorer */
/** @typedef {import("./panel.js").Panel} Panel */

/** The list with this point as entries 2i and 2i + 1, within its range and on its grid.
 * @param {Explorer} ui @param {string} name @param {number[]} point */
export function moved(ui, name, point, i = 0) {
  const { low, high, step = 1 } = ui.control(name);
  const highs = [high].flat();
  const snapped = point.map((x, axis) =>
    Number((Math.round(clamp(x, low, highs[axis % highs.length]) / step) * step).toFixed(6)),
  );
  const list = ui.state[name].slice();
  list.splice(2 * i, 2, ...snapped.slice(0, list.length)); // a list of one is an x alone
  return list;
}

/** Keep a ring over a point, or hidden while there is none. In percentages, it also prints there.
 * @param {Explorer} ui @param {Panel} panel @param {HTMLElement} ring
 * @param {() => number[] | undefined} point */
function keepOver(ui, panel, ring, point) {
  ui.followers.push(() => {
    ring.hidden = !point();
    const [x, y] = panel.place(point() ?? [0, 0]);
    ring.style.left = `${(100 * x) / panel.width}%`;
    ring.style.top = `${(100 * y) / panel.height}%`;
  });
}

/** What a drag does to a point that was taken a little off centre, so that it does not jump.
 * @param {Panel} panel @param {number[]} point @param {number[]} from
 * @param {(point: number[]) => void} put @returns {(spot: number[]) => void} */
export function carry(panel, point, from, put) {
  const centre = panel.place(point);
  return (spot) => put(panel.locate(spot.map((x, axis) => x + centre[axis] - from[axis])));
}

/** A ring over point i of a list, which the arrow keys move too. With a `tail`, the whole
 * arrow from there can be taken.
 * @param {Explorer} ui @param {Panel} panel @param {string} label @param {string} name
 * @param {{i?: number, tail?: number[]}} options */
export function handle(ui, panel, label, name, { i = 0, tail } = {}) {
  const ariaLabel = `${label}: move with the arrow keys`;
  const className = "cx-ring cx-handle";
  const ring = add(panel.frame, "button", { type: "button", className, ariaLabel });
  const point = () => [ui.state[name][2 * i], ui.state[name][2 * i + 1] ?? 0];
  const put = (/** @type {number[]} */ to) => ui.set(name, moved(ui, name, to, i));
  pointerOf(panel).grips.push({
    distance: (spot) => offSegment(spot, panel.place(tail ?? point()), panel.place(point())),
    take: (from) => carry(panel, point(), from, put),
  });
  ring.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[
      event.key
    ];
    if (!way) return;
    event.preventDefault();
    const step = (ui.control(name).step ?? 1) * (event.shiftKey ? 5 : 1);
    put(
      [panel.xs, panel.ys].map(([a, b], axis) =>
        clamp(point()[axis] + Math.sign(b - a) * way[axis] * step, Math.min(a, b), Math.max(a, b)),
      ),
    );
  };
  keepOver(ui, panel, ring, point);
  return ring;
}

/** Let a tap or a sideways drag anywhere in the axes do something with that point.
 * @param {Panel} panel @param {(point: number[]) => void} put */
export function anywhere(panel, put) {
  const go = (/** @type {number[]} */ spot) => put(panel.locate(spot));
  pointerOf(panel).grips.push({ take: () => go });
  pointerOf(panel).tap = go;
}

/** A ring that sets a slider, whose value is the x axis. The slider serves the keyboard.
 * @param {Explorer} ui @param {Panel} panel @param {string} name
 * @param {() => number | undefined} height at which the ring sits; undefined hides it */
export function bead(ui, panel, name, height) {
  const stops = stopsOf(ui.control(name));
  const point = () => (height() === undefined ? undefined : [ui.state[name], height()]);
  const put = (/** @type {number[]} */ [x]) => {
    if (point()) ui.set(name, stops[nearest(stops, x)]);
  };
  pointerOf(panel).grips.push({
    distance: (spot) => (point() ? apart(spot, panel.place(point() ?? [])) : Infinity),
    take: (from) => carry(panel, point() ?? [], from, put),
  });
  anywhere(panel, put);
  keepOver(ui, panel, add(panel.frame, "span", { className: "cx-ring" }), point);
}

/** Let a drag turn the axes that `panel.cross` draws. The slider `name` holds their angle.
 * @param {Explorer} ui @param {Panel} panel @param {string} name */
export function dial(ui, panel, name) {
  const { low, high } = ui.control(name);
  const along = (/** @type {number} */ t, quarter = 0) =>
    turned([t * panel.xs[1], 0], -ui.state[name] - quarter);
  /** @param {number[]} spot */
  const bearing = (spot) => {
    const [x, y] = panel.place([0, 0]);
    return (Math.atan2(y - spot[1], spot[0] - x) * 180) / Math.PI;
  };
  /** @param {number[]} from */
  function take(from) {
    let [angle, last] = [ui.state[name], bearing(from)];
    return (/** @type {number[]} */ spot) => {
      angle += ((bearing(spot) - last + 540) % 360) - 180; // the short way round
      last = bearing(spot);
      ui.set(name, clamp(Math.round(angle), low, high));
    };
  }
  for (const quarter of [0, 90]) {
    const end = (/** @type {number} */ t) => panel.place(along(t, quarter));
    pointerOf(panel).grips.push({ distance: (spot) => offSegment(spot, end(-1), end(1)), take });
  }
  pointerOf(panel).grips.push({ take });
  keepOver(ui, panel, add(panel.frame, "span", { className: "cx-ring" }), () => along(0.88, 90));
}
