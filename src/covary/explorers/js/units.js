import { define } from "./core/explorer.js";
import { matrix } from "./core/images.js";
import { dot, largest, sum } from "./core/maths.js";

/** The largest eigenvalue of a positive matrix, and its eigenvector, by repeated squaring.
 * @param {number[][]} S */
function leading(S) {
  let power = S;
  for (let i = 0; i < 20; i++) {
    const top = largest(power.flat());
    power = power.map((a, _, rows) => rows.map((b) => dot(a, b) / top ** 2));
  }
  const u = power[0].map((entry) => entry / Math.hypot(...power[0]));
  return {
    u,
    value: dot(
      u,
      S.map((row) => dot(row, u)),
    ),
  };
}

define("units", (ui) => {
  /** @type {number[]} */
  const w = ui.data.w;
  const names = ["y₁", "y₂", "y₃"];
  const methods = ["PCA", "PPCA", "FA"];
  const data = ui.panel("Covariance of y", { cells: true });
  const table = ui.panel("Standardised {imq W}", { cells: true });

  return ({ scale, noise }) => {
    const [unit, psi] = [
      [1, 1, scale],
      [...ui.data.noise, noise],
    ];
    const S = w.map((a, i) =>
      w.map((b, j) => (a * b + (i === j ? psi[i] : 0)) * unit[i] * unit[j]),
    );
    const { u, value } = leading(S);
    const leftOver = (sum(S.map((row, d) => row[d])) - value) / 2;
    const L = S.map((row, d) => {
      const [i, j] = [(d + 1) % 3, (d + 2) % 3];
      // One factor fits three variables exactly: w_d² = S_di S_dj / S_ij.
      const squares = [
        u[d] ** 2 * value,
        u[d] ** 2 * (value - leftOver),
        (row[i] * row[j]) / S[i][j],
      ];
      return squares.map((square) => Math.sqrt(square / row[d]));
    });
    matrix(data, S, [names, names], largest(S.flat()));
    matrix(table, L, [methods, names], 1);
    ui.say(Object.fromEntries(methods.map((name, m) => [name, L.map((row) => row[m])])));
  };
});
