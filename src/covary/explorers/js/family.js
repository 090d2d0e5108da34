import { define } from "./core/explorer.js";
import { format } from "./core/maths.js";
import { bead } from "./core/rings.js";

define("family", (ui) => {
  const near = ui.panel("Linear axes", { x: "distance r", y: "k" });
  const far = ui.panel("Logarithmic axes", { x: "distance r", y: "k", log: true });
  bead(ui, near, "half", () => 0.5);

  return (state) => {
    const family = (/** @type {number} */ r) => ui.f.family({ ...state, r });
    for (const panel of [near.clear([0, 6], [0, 1.03]), far.clear([0.1, 100], [1e-4, 2])]) {
      panel.curve((r) => ui.f.gaussian({ ...state, r }), "gaussian", {
        dash: true,
        label: "Gaussian",
      });
      panel.curve(family, "imq", { label: "(1 + r²/s²)^(−β)" });
    }
    near.dots([[state.half, 0.5]], "ink");
    ui.say({
      "rational quadratic α, ℓ": [state.beta, ui.f.length(state)],
      "k at r = 5": format(family(5)),
    });
  };
});
