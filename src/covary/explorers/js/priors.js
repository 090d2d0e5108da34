import { define } from "./core/explorer.js";
import { sum, turned, upTo } from "./core/maths.js";
import { bead, dial } from "./core/rings.js";

define("priors", (ui) => {
  /** @type {number[][]} */
  const Y = ui.data.Y;
  const cloud = ui.panel("The data", { x: "y₁", y: "y₂", square: true });
  const scores = ui.panel("Mean log-likelihood, in nats", {
    x: "angle, degrees",
    square: true,
    flat: true,
  });
  /** @param {string} prior @param {number} angle */
  const score = (prior, angle) =>
    sum(Y.map((y) => sum(turned(y, angle).map((x) => ui.f[prior]({ x }))))) / Y.length;
  const curves = Object.keys(ui.f).map((name) => ({
    name,
    colour: name === "Gaussian" ? "ink" : "other",
    path: upTo(46).map((i) => [2 * i, score(name, 2 * i)]),
  }));
  const heights = curves.flatMap(({ path }) => path.map(([, height]) => height));
  dial(ui, cloud, "angle");
  bead(ui, scores, "angle", () => here);
  let here = 0;

  return ({ prior, angle }) => {
    here = score(prior, angle);
    cloud.clear([-4, 4], [-4, 4]).dots(Y, "grey", 1.6, 0.8);
    cloud.cross(angle);
    scores.clear([-2, 92], [Math.min(...heights) - 0.03, Math.max(...heights) + 0.03]);
    for (const { name, colour, path } of curves) {
      scores.line(path, colour, { label: name, alpha: name === prior ? 1 : 0.35 });
      if (name === prior) scores.dots([[angle, here]], colour);
    }
    ui.say({ "log-likelihood": here });
  };
});
