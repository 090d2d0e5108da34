import { define } from "./core/explorer.js";
import { bead } from "./core/rings.js";

define("sigma-gamma", (ui) => {
  const panel = ui.panel("One kernel, two names", { x: "distance r", y: "k" });
  bead(ui, panel, "length", () => ui.f.byLength({ r: 1, length: 1 }));
  ui.link = (state, changed) => {
    const other = changed === "gamma" ? "length" : "gamma";
    state[other] = Number(ui.f[other](state).toPrecision(12));
  };
  // A link that was edited by hand may give one of the two, or two that disagree.
  ui.settle = (state) => {
    if (Math.abs(ui.f.gamma(state) / state.gamma - 1) < 1e-9) return;
    ui.link(state, state.length === ui.control("length").value ? "gamma" : "length");
  };

  return ({ length, gamma }) => {
    panel.clear([0, 8], [0, 1.03]);
    panel.curve((r) => ui.f.byLength({ r, length }), "gaussian", {
      width: 8,
      alpha: 0.6,
      label: "exp(−r²/2σ²)",
    });
    panel.curve((r) => ui.f.byGamma({ r, gamma }), "ink", { dash: true, label: "exp(−γr²)" });
    panel.dots([[length, ui.f.byLength({ r: length, length })]], "ink");
    ui.say({
      σ: length,
      "γ = 1/(2σ²)": gamma,
      "each form at r = 1": [ui.f.byLength({ r: 1, length }), ui.f.byGamma({ r: 1, gamma })],
    });
  };
});
