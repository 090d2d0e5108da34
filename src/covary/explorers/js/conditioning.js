import { define } from "./core/explorer.js";
import { linspace, posterior } from "./core/maths.js";
import { bead } from "./core/rings.js";

define("conditioning", (ui) => {
  const joint = ui.panel("Both values", { x: "f₁", y: "f₂", square: true });
  const slice = ui.panel("The second value", { x: "f₂", y: "density", square: true, flat: true });
  bead(ui, joint, "seen", () => -3.3);
  /** @param {number} mean @param {number} sd */
  const bell = (mean, sd) => (/** @type {number} */ f) =>
    Math.exp(-0.5 * ((f - mean) / sd) ** 2) / (sd * Math.sqrt(2 * Math.PI));

  return ({ seen, rho }) => {
    const after = posterior((i, j) => (i === j ? 1 : rho), [[1, seen]], 0, [2]);
    const [mean, sd] = [after.mean[0], after.sd[0]];
    joint.clear([-4, 4], [-4, 4]);
    for (const radius of [1, 2, 3]) {
      const circle = linspace(0, 2 * Math.PI, 80).map((t) => [
        radius * Math.cos(t),
        radius * Math.sin(t),
      ]);
      joint.fill(
        circle.map(([a, b]) => [a, rho * a + sd * b]),
        "grey",
      );
    }
    joint.line(
      [
        [seen, -4],
        [seen, 4],
      ],
      "ink",
      { dash: true, width: 1, label: "observed" },
    );
    joint.line(
      [
        [seen, mean - 2 * sd],
        [seen, mean + 2 * sd],
      ],
      "imq",
      { width: 5, label: "mean ± 2 sd" },
    );
    slice.clear([-4, 4], [0, 2.1]).curve(bell(0, 1), "grey", { dash: true, label: "before" });
    slice.curve(bell(mean, sd), "imq", { label: "after" });
    ui.say({ mean, "standard deviation": sd });
  };
});
