import { define } from "./core/explorer.js";
import { format, largest, linspace } from "./core/maths.js";

define("match-wae", (ui) => {
  const near = ui.panel("Linear axes", { x: "distance r", y: "k" });
  const far = ui.panel("Logarithmic axes", { x: "distance r", y: "k", log: true });

  return ({ s, height, exponent, beta }) => {
    const params = { s, height, beta: exponent === "free" ? beta : 0.5 };
    const wae = (/** @type {number} */ r) => ui.f.wae({ r });
    const yours = (/** @type {number} */ r) => ui.f.family({ ...params, r });
    for (const panel of [near.clear([0, 10], [0, 1.5]), far.clear([0.1, 100], [1e-4, 2])]) {
      panel.curve(wae, "wae", { width: 7, alpha: 0.55, label: "WAE" });
      panel.curve(yours, "imq", { dash: true, label: "height · (1 + r²/s²)^(−β)" });
    }
    const gap = largest(linspace(0, 10, 101).map((r) => yours(r) - wae(r)));
    ui.say({
      "largest gap": gap,
      "ratio at r = 100": format(yours(100) / wae(100)),
      verdict: gap < 1e-12 ? "an exact match" : "no match",
    });
  };
});
