import { define } from "./core/explorer.js";
import { image, matrix } from "./core/images.js";
import { dot, linspace } from "./core/maths.js";
import { anywhere, handle, moved } from "./core/rings.js";

define("periodic-plane", (ui) => {
  const map = ui.panel("k between O and each point", { x: "x₁", y: "x₂", square: true });
  const table = ui.panel("The Gram matrix", { cells: true });
  const { fixed, weights, reach } = ui.data;
  const axis = linspace(-reach, reach, 121);
  const names = ["O", "P", "Q"];
  handle(ui, map, "Point Q", "point");
  anywhere(map, (point) => ui.set("point", moved(ui, "point", point)));

  return ({ form, length, point }) => {
    /** @param {number[]} a @param {number[]} b */
    const k = ([a1, a2], [b1, b2]) =>
      ui.f[form]({ u: a1 - b1, v: a2 - b2, r: Math.hypot(a1 - b1, a2 - b2), length });
    const corners = [...fixed, point];
    const K = corners.map((a) => corners.map((b) => k(a, b)));
    const variance = dot(
      weights,
      K.map((row) => dot(row, weights)),
    );

    const values = axis.flatMap((down) => axis.map((across) => k(fixed[0], [across, -down])));
    map.clear([-reach, reach], [-reach, reach]);
    image(map, values, axis.length, "positive", { smooth: true });
    map.line([...corners, corners[0]], "wrong");
    map.dots(corners, "wrong", 8);
    corners.forEach((corner, i) => map.text(corner, names[i], "paper"));
    matrix(table, K, [names, names], 1);
    ui.say({
      "variance of f(P) + f(Q) − 2f(O)": variance,
      verdict: variance < -ui.data.rounding ? "negative, so this is no kernel" : "possible",
    });
  };
});
