import { cursor } from "./core/cursor.js";
import { define } from "./core/explorer.js";
import { image } from "./core/images.js";
import { format, largest, upTo } from "./core/maths.js";
import { anywhere, moved } from "./core/rings.js";

define("heat-map", (ui) => {
  const side = 147;
  const grid = upTo(side).map((i) => (10 * (i + 0.5)) / side - 5);
  const map = ui.panel("k(x, y)", { x: "y", y: "x", square: true });
  const row = ui.panel("The row through the ring", { x: "y", y: "k", square: true, flat: true });
  cursor(ui, [map], "Cell", "cell");
  anywhere(row, ([y]) => ui.set("cell", moved(ui, "cell", [y, ui.state.cell[1]])));

  return (state) => {
    const name = state.kernel;
    const own = Object.keys(state).filter((key) => key.startsWith(`${name}.`));
    const params = Object.fromEntries(own.map((key) => [key.split(".")[1], state[key]]));
    const [formula, at] = [ui.f[name], { ...params, x: 0, y: 0 }];
    /** @param {number} x @param {number} y */
    const k = (x, y) => (([at.x, at.y] = [x, y]), formula(at));
    /** @type {number[]} */
    const values = [];
    for (const x of grid) for (const y of grid) values.push(k(x, y));
    // The scale is 0 to 1 until that would clip, so a low kernel looks pale.
    const top = Math.max(1, largest(values), k(5, 5), k(-5, -5));
    const signed = values.some((value) => value < 0);
    map.clear([-5, 5], [5, -5]);
    image(map, values, side, signed ? "signed" : "positive", { top, smooth: true });

    const [[y, x], colour] = [state.cell, ui.data.colours[name]];
    map.curve(() => x, colour, { width: 1.5 });
    row.clear([-5, 5], [signed ? -top : 0, 1.03 * top]).curve((y) => k(x, y), colour);
    row.dots([[y, k(x, y)]], "ink");
    /** @param {string} _ @param {string} key */
    const number = (_, key) => (params[key] < 0 ? `(${format(params[key])})` : format(params[key]));
    ui.say({
      formula:
        ui.data.formulas[name].replace(/\{(\w+)\}/g, number) +
        (name === "linear" ? "" : ", r = |x − y|"),
      k: name === "linear" ? k(x, y) : format(k(x, y)), // only the linear kernel's terms cancel
    });
  };
});
