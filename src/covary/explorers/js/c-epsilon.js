import { define } from "./core/explorer.js";
import { clamp } from "./core/maths.js";
import { bead } from "./core/rings.js";

define("c-epsilon", (ui) => {
  const forms = ui.panel("The two forms", { x: "distance r", y: "k" });
  const ratios = ui.panel("Their ratio", { x: "distance r", y: "c form / ε form" });
  bead(ui, forms, "at", () => {
    const { rule, at, c } = ui.state;
    return rule === "wrong" ? ui.f.byC({ r: at, c }) : undefined;
  });
  const { low, high } = ui.control("c");
  ui.link = (state, changed) => {
    const right = state.rule === "right";
    const r2 = state.at ** 2;
    // The wrong rule is c² = 1 + (ε - 1)r². Where it has no answer, c stops at its end.
    if (changed === "epsilon") {
      const c = right ? ui.f.c(state) : Math.sqrt(Math.max(1 + (state.epsilon - 1) * r2, 0));
      state.c = Number(clamp(c, low, high).toPrecision(12));
    }
    const epsilon = right ? ui.f.epsilon(state) : 1 + (state.c ** 2 - 1) / r2;
    state.epsilon = Number(epsilon.toPrecision(12));
  };
  ui.settle = (state) => ui.link(state, "c");

  return ({ c, epsilon, rule, at }) => {
    const byC = (/** @type {number} */ r) => ui.f.byC({ r, c });
    const byEpsilon = (/** @type {number} */ r) => ui.f.byEpsilon({ r, epsilon });
    const ratio = (/** @type {number} */ r) => byC(r) / byEpsilon(r);
    const colour = rule === "right" ? "imq" : "wrong";
    forms.clear([0, 6], [0, 1.03 * Math.max(1, byC(0))]);
    forms.curve(byC, colour, { label: "1/√(r² + c²)" });
    forms.curve(byEpsilon, "ink", { dash: true, label: "1/√(1 + εr²)" });
    ratios.clear([0, 6], [0, 4.2]).curve(ratio, colour);
    if (rule === "wrong") forms.dots([[at, byC(at)]], colour);
    ui.say({ c, ε: epsilon, "ratio at r = 0 and 6": [ratio(0), ratio(6)] });
  };
});
