import { define } from "./core/explorer.js";
import { largest, linspace, posterior } from "./core/maths.js";

define("porting", (ui) => {
  const panel = ui.panel("One fit, carried over", { x: "x", y: "fit" });
  const { seen, noise } = ui.data;
  const grid = linspace(-5, 5, 201);

  return ({ length_scale, target }) => {
    /** @param {string} name @param {number} value */
    const fit = (name, value) =>
      posterior((x, y) => ui.f[name]({ x, y, value, length_scale }), seen, noise, grid).mean;
    const value = ui.f[`to ${target}`]({ length_scale });
    const [original, converted, copied] = [
      fit("source", 0),
      fit(target, value),
      fit(target, length_scale),
    ];
    const path = (/** @type {number[]} */ values) => values.map((y, i) => [grid[i], y]);
    panel.clear([-5, 5], [-1.6, 1.6]);
    panel.line(path(original), "gaussian", { width: 8, alpha: 0.55, label: "original" });
    panel.line(path(converted), "ink", { dash: true, label: "converted" });
    panel.line(path(copied), "wrong", { label: "copied" });
    panel.dots(seen, "ink", 2.5);
    panel.explain("data", "ink");
    ui.say({
      [`converted ${ui.data.keys[target]}`]: value,
      "largest error if copied": largest(copied.map((y, i) => y - original[i])),
    });
  };
});
