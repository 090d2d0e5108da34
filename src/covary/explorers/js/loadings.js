import { field } from "./core/controls.js";
import { add, typeset } from "./core/dom.js";
import { define } from "./core/explorer.js";
import { matrix } from "./core/images.js";
import { dot, largest, pairs } from "./core/maths.js";
import { handle } from "./core/rings.js";

define("loadings", (ui) => {
  const names = ["y₁", "y₂", "y₃"];
  const plane = ui.panel("Rows of {imq W}", { x: "factor 1", y: "factor 2", square: true });
  const entries = add(ui.stage, "div", { className: "cx-entries" });
  const table = ui.panel("{imq WWᵀ} + {wae Ψ}", { cells: true });
  const cloud = ui.panel("Samples", { x: "y₁", y: "y₂", square: true, small: true });

  typeset(add(entries, "div", { className: "cx-title" }), "{imq W}");
  names.forEach((name, d) => {
    handle(ui, plane, `Row for ${name}`, "W", { i: d, tail: [0, 0] });
    const row = add(entries, "div", { className: "cx-control", textContent: name });
    for (const i of [2 * d, 2 * d + 1]) {
      const label = `W, row ${d + 1}, column ${(i % 2) + 1}`;
      const show = field(row, label, ui.control("W"), (x) => ui.set("W", ui.state.W.with(i, x)));
      ui.followers.push(({ W }) => show(W[i]));
    }
  });
  /** Two factors and two noises, each a unit normal. @type {number[][]} */
  const draws = ui.data.draws;

  return (state) => {
    const W = pairs(state.W);
    const psi = names.map((_, d) => state[`psi${d}`]);
    plane.clear([-1.5, 1.5], [-1.5, 1.5]);
    W.forEach(([a, b], d) => {
      plane.arrow([0, 0], [a, b], "imq");
      // The name sits beyond the ring, or beside it where the plot has no room.
      const gap = (21 * 3) / plane.area.width;
      const out = Math.atan2(b, a);
      const spots = [0, 1.6, -1.6, Math.PI].map((turn) => [
        a + gap * Math.cos(out + turn),
        b + gap * Math.sin(out + turn),
      ]);
      plane.text(spots.find((spot) => largest(spot) < 1.4) ?? spots[0], names[d]);
    });
    const C = W.map((a, i) => W.map((b, j) => dot(a, b) + (i === j ? psi[i] : 0)));
    matrix(table, C, [names, names], Math.max(1.5, ...C.flat()));
    const samples = draws.map((z) =>
      [0, 1].map((d) => dot(W[d], z) + Math.sqrt(psi[d]) * z[2 + d]),
    );
    cloud.clear([-4.5, 4.5], [-4.5, 4.5]).dots(samples, "grey", 1.6, 0.8);
    ui.say({ "row 1 · row 2": C[0][1], variances: C.map((row, d) => row[d]) });
  };
});
