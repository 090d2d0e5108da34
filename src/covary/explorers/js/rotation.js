import { define } from "./core/explorer.js";
import { image, matrix } from "./core/images.js";
import { dot, sum, turned, upTo } from "./core/maths.js";
import { dial } from "./core/rings.js";

define("rotation", (ui) => {
  /** @type {number[][]} */
  const W = ui.data.W;
  const names = W.map((_, d) => String(d + 1));
  const plane = ui.panel("Rows of {imq W}", {
    x: "unrotated factor 1",
    y: "unrotated factor 2",
    square: true,
  });
  const table = ui.panel("Loadings {imq W}R", { x: "factor", y: "test", cells: true });
  const shared = ui.panel("Shared covariance", { x: "test", y: "test", cells: true });
  dial(ui, plane, "angle");

  /** The variance of each column's squares, with rows at unit length. @param {number} angle */
  function criterion(angle) {
    const squares = W.map((row) => turned(row, angle).map((w) => w ** 2 / dot(row, row)));
    const columns = [0, 1].map((m) => squares.map((row) => row[m]));
    return sum(columns.map((c) => dot(c, c) / c.length - (sum(c) / c.length) ** 2));
  }
  const best = upTo(90)
    .map((i) => i - 45)
    .reduce((a, b) => (criterion(b) > criterion(a) ? b : a));
  ui.button("Varimax", () => ui.set("angle", best));

  return ({ angle }) => {
    const L = W.map((row) => turned(row, angle));
    plane.clear([-1.2, 1.2], [-1.2, 1.2]).cross(angle);
    for (const row of W) plane.arrow([0, 0], row, "imq");
    plane.text([W[2][0] + 0.3, W[2][1] + 0.14], "tests 1–3");
    plane.text([W[4][0] - 0.05, W[4][1] - 0.17], "tests 4–6");
    matrix(table, L, [["1", "2"], names], 1);
    const C = L.flatMap((a) => L.map((b) => dot(a, b)));
    image(shared.clear([0, W.length], [W.length, 0], [names, names]), C, W.length, "signed");
    ui.say({ "row 1": L[0], "row 1 · row 4": C[3], "varimax criterion": criterion(angle) });
  };
});
