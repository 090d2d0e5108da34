import { define } from "./core/explorer.js";
import { largest, linspace, pairs, posterior } from "./core/maths.js";
import { apart, pointerOf, REACH } from "./core/pointer.js";
import { carry, handle, moved } from "./core/rings.js";

define("gaussian-process", (ui) => {
  const panel = ui.panel("Posterior", { x: "x", y: "f(x)", tall: true });
  const grid = linspace(-5, 5, 151);
  /** The nearest observation, and how many pixels away it is. @param {number[]} spot */
  function closest(spot) {
    const gaps = pairs(ui.state.seen).map((point) => apart(spot, panel.place(point)));
    return { i: gaps.indexOf(Math.min(...gaps)), gap: Math.min(...gaps) };
  }
  /** Remove the observation within reach, or else add one at the ring.
   * @param {number[]} spot @param {number} reach */
  function toggle(spot, reach) {
    const [{ seen, ring }, { i, gap }] = [ui.state, closest(spot)];
    ui.set("seen", gap <= reach ? seen.toSpliced(2 * i, 2) : [...seen, ...ring].slice(-60));
  }
  pointerOf(panel).grips.push({
    distance: (spot) => closest(spot).gap,
    take(from) {
      const { i } = closest(from);
      return carry(panel, pairs(ui.state.seen)[i], from, (point) => {
        ui.state.ring = moved(ui, "ring", point);
        ui.set("seen", moved(ui, "seen", point, i));
      });
    },
  });
  pointerOf(panel).tap = (spot, reach) => {
    ui.state.ring = moved(ui, "ring", panel.locate(spot));
    toggle(spot, reach);
  };
  handle(ui, panel, "Ring, where Enter adds or removes an observation", "ring").onclick = (event) =>
    event.detail === 0 && toggle(panel.place(ui.state.ring), REACH.mouse); // by key
  ui.button("Clear", () => ui.set("seen", []));

  return ({ kernel, length, noise, seen, ring }) => {
    /** @param {number} x @param {number} y */
    const k = (x, y) => ui.f[kernel]({ x, y, length });
    const { mean, sd } = posterior(k, pairs(seen), noise, [...grid, ring[0]]);
    const edge = (/** @type {number} */ side) => grid.map((x, i) => [x, mean[i] + side * sd[i]]);
    // Only a link or a typed value can put a point beyond ±3.
    const top = largest([3, ...pairs([...seen, ...ring]).map(([, y]) => y)]);
    const colour = ui.data.colours[kernel] ?? "other";
    panel.clear([-5, 5], [-top, top]).fill([...edge(2), ...edge(-2).reverse()], colour);
    panel.line(edge(0), colour, { label: "mean, shaded to ± 2 standard deviations" });
    panel.dots(pairs(seen), "ink", 5.5);
    ui.say({
      observations: seen.length / 2,
      "mean and standard deviation there": [mean[grid.length], sd[grid.length]],
    });
  };
});
