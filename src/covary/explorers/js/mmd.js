import { define } from "./core/explorer.js";
import { largest, linspace } from "./core/maths.js";
import { anywhere, handle, moved } from "./core/rings.js";

define("mmd", (ui) => {
  /** @type {{target: number[], others: number[]}} */
  const { target, others } = ui.data;
  const n = target.length;
  const heights = ui.panel("MMD², biased", { x: "position of the point", y: "MMD²" });
  const pulls = ui.panel("Pull on the point", { x: "position of the point", y: "−slope of MMD²" });
  handle(ui, heights, "The point", "point");
  for (const panel of [heights, pulls])
    anywhere(panel, (point) => ui.set("point", moved(ui, "point", point)));
  const grid = linspace(-10, 10, 161);

  return ({ point: [at], half }) => {
    const kernels = Object.entries({ gaussian: "Gaussian", wae: "WAE" }).map(([name, label]) => {
      /** @param {number[]} xs @param {number[]} ys */
      function total(xs, ys, f = name) {
        const k = ui.f[f];
        let result = 0;
        for (const x of xs) for (const y of ys) result += k({ x, y, half });
        return result;
      }
      const rest =
        total(others, others) + total(target, target) - 2 * total(others, target) + total([0], [0]);
      /** The part of MMD² that depends on the point, or its slope. @param {number} z */
      const own = (z, f = name) => (2 * (total([z], others, f) - total([z], target, f))) / n ** 2;
      const mmd2 = (/** @type {number} */ z) => rest / n ** 2 + own(z);
      const pull = (/** @type {number} */ z) => -own(z, `${name}Slope`);
      return { name, label, mmd2, pull, pullCurve: grid.map((z) => [z, pull(z)]) };
    });
    const top = 1.1 * largest(kernels.flatMap(({ pullCurve }) => pullCurve.map(([, y]) => y)));
    heights.clear([-10, 10], [-0.008, 0.036]);
    pulls.clear([-10, 10], [-top, top]);
    heights.dots(
      target.map((x) => [x, -0.005]),
      "grey",
    );
    heights.dots(
      [...others, at].map((x) => [x, 0]),
      "ink",
    );
    /** @type {Record<string, number>} */
    const values = {};
    for (const { name, label, mmd2, pull, pullCurve } of kernels) {
      heights.line(
        grid.map((z) => [z, mmd2(z)]),
        name,
        { label },
      );
      pulls.line(pullCurve, name, { label });
      heights.dots([[at, mmd2(at)]], name);
      pulls.dots([[at, pull(at)]], name);
      Object.assign(values, { [`${label} MMD²`]: mmd2(at), [`${label} pull`]: pull(at) });
    }
    heights.explain("sample", "ink");
    heights.explain("target", "grey");
    ui.say(values);
  };
});
