import { define } from "./core/explorer.js";
import { format, linspace } from "./core/maths.js";

define("same-kernel", (ui) => {
  const kernels = ui.panel("The two kernels", { x: "distance r", y: "k" });
  const tests = ui.panel("Their fingerprints", { x: "r²", y: "g = −2r k / k′" });
  const { reach } = ui.data;

  /** One side's kernel, its g, and its formula with the number in it.
   * @param {string} name @param {number} value */
  const side = (name, value) => ({
    k: (/** @type {number} */ r) => ui.f[name]({ r, value }),
    g: (/** @type {number} */ r) => ui.f[`g ${name}`]({ r, value }),
    colour: ui.data.colours[name],
    label: ui.data.labels[name].replaceAll("{}", format(value)),
  });

  return (state) => {
    const first = side(state.first, state.firstValue);
    const second = side(state.second, state.secondValue);
    const [wide, dashed] = [{ width: 7, alpha: 0.55 }, { dash: true }];
    kernels.clear([0, reach], [0, 1.03 * Math.max(1, first.k(0), second.k(0))]);
    kernels.curve(first.k, first.colour, { ...wide, label: first.label });
    kernels.curve(second.k, "ink", { ...dashed, label: second.label });
    // The scale follows the first, so that it holds still while the second is moved.
    tests.clear([0, reach ** 2], [0, Math.max(1.6 * first.g(reach), 1.2 * second.g(0))]);
    tests.curve((r2) => first.g(Math.sqrt(r2)), first.colour, { ...wide, label: "first" });
    tests.curve((r2) => second.g(Math.sqrt(r2)), "ink", { ...dashed, label: "second" });

    const same = linspace(0, reach, 31).every(
      (r) => Math.abs(first.g(r) - second.g(r)) <= ui.data.rounding,
    );
    ui.say({
      "g at r = 0": [first.g(0), second.g(0)],
      [`g at r = ${reach}`]: [first.g(reach), second.g(reach)],
      verdict: same
        ? `the same: first = ${format(first.k(0) / second.k(0))} × second`
        : "different",
    });
  };
});
