import { add, renew, typeset } from "./core/dom.js";
import { define } from "./core/explorer.js";
import { largest, linspace, sum } from "./core/maths.js";

/** Each is a number, or a length for each dimension. @typedef {Record<string, any>} Params */

/** The two ends, and whether each counts.
 * @typedef {[number | null, number | null, boolean, boolean]} Interval */

/** A quantity, where it may lie, and words for a miss.
 * @typedef {[string, Interval[], string]} Rule */

/** A number as Python's format ".12g" writes it, or a list of them.
 * @param {number | number[]} x @returns {string} */
function precise(x) {
  if (Array.isArray(x)) return `[${x.map(precise).join(", ")}]`;
  const [digits, exponent] = x.toExponential(11).split("e");
  if (!(Number(exponent) < -4 || Number(exponent) >= 12)) return String(Number(x.toPrecision(12)));
  return `${Number(digits)}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

/** @param {Params} params */
const written = (params) =>
  Object.entries(params)
    .map(([key, value]) => `${key}=${precise(value)}`)
    .join(", ");

/** @param {string} template @param {(key: string) => string} slot */
const filled = (template, slot) => template.replace(/\{(\w+)\}/g, (_, key) => slot(key));

/** @param {number} x @param {Interval} interval */
const within = (x, [low, high, withLow, withHigh]) =>
  (x > (low ?? -Infinity) || (withLow && x === low)) &&
  (x < (high ?? Infinity) || (withHigh && x === high));

/** The words of the first rule that is broken. Python made the rules.
 * @param {Rule[]} rules @param {(quantity: string) => number | number[]} valueOf */
const broken = (rules, valueOf) =>
  rules.find(
    ([quantity, intervals]) =>
      ![valueOf(quantity)].flat().every((x) => intervals.some((each) => within(x, each))),
  )?.[2];

/** The parameters along each axis in turn. @param {Params} params @returns {Params[]} */
function axes(params) {
  const key = Object.keys(params).find((each) => Array.isArray(params[each]));
  return key ? params[key].map((/** @type {number} */ x) => ({ ...params, [key]: x })) : [params];
}

/** The Matérn function: the mean of exp(-z²/4T), where T = ν exp(u) has a gamma distribution.
 * @param {number} nu @returns {(z: number) => number} */
function maternOf(nu) {
  const spread = 8 / Math.sqrt(nu);
  const u = linspace(-Math.min(30, spread + 20 / nu), Math.log1p(spread + 20 / nu), 300);
  const weights = u.map((x) => Math.exp(nu * (x - Math.expm1(x))));
  // A low order has a long tail to the left of the grid, where exp(-z²/4T) is 0.
  const total = sum(weights) + weights[0] / Math.expm1(nu * (u[1] - u[0]));
  return (z) =>
    z ? sum(u.map((x, i) => weights[i] * Math.exp((-z * z) / (4 * nu * Math.exp(x))))) / total : 1;
}

define("converter", (ui) => {
  const { rows, obstacles, lineRule, lineNote, offers } = ui.data;
  const names = Object.keys(ui.control("to").options);
  const panel = ui.panel("Both kernels", {
    x: "distance along the first axis",
    y: "k",
  });
  const formulas = add(ui.root, "div", { className: "cx-formulas" });
  const offered = add(ui.root, "div", { className: "cx-buttons cx-offers" });
  ui.readouts.before(formulas);
  ui.readouts.after(offered);
  ui.root.append(ui.stage); // the answer first, and the picture after it
  let code = "";
  const copy = ui.button("Copy code", () => ui.copy(code, "Code"));

  /** @param {string} name @param {(key: string) => any} valueOf @returns {Params} */
  const paramsOf = (name, valueOf) =>
    Object.fromEntries(rows[name].parameters.map((/** @type {string} */ k) => [k, valueOf(k)]));

  /** The row that a library uses at these parameters. @param {string} name @param {Params} given */
  const acting = (name, given) =>
    rows[name].above && given[rows[name].above[0]] > rows[name].above[1] ? `${name} above` : name;

  /** The squared scale, β and the peak, along each axis.
   * @param {string} name @param {Params} given @returns {Params[]} */
  const shapesOf = (name, given) =>
    axes(given).map((params) =>
      Object.fromEntries(
        ["s2", "beta", "peak"].map((key) => [key, ui.f[`${acting(name, given)} ${key}`](params)]),
      ),
    );

  /** The conversion, or the reason that there is none.
   * @param {string} from @param {string} to @param {Params} given
   * @returns {string | {params: Params, factor: number, onALine: boolean}} */
  function convert(from, to, given) {
    if (from === to) return { params: given, factor: 1, onALine: false };
    const [start, end] = [rows[acting(from, given)], rows[to]];
    const obstacle = obstacles[start.family][end.family];
    if (obstacle) return (start.note ?? "") + obstacle;
    const shapes = shapesOf(from, given);
    const s2 = shapes.map((shape) => shape.s2);
    /** @type {Params} */
    const known = {
      ...shapes[0],
      s2,
      lengths: s2.length,
      spread: largest(s2) / Math.min(...s2),
    };
    const found = (/** @type {string} */ key) =>
      known[key] ??
      (s2.length > 1 && key === `=${end.vector}`
        ? shapes.map(ui.f[`${to} ${key}`])
        : ui.f[`${to} ${key}`](shapes[0]));
    const onALine = start.radial !== end.radial;
    const words = broken([...(onALine ? [lineRule] : []), ...end.asTarget], found);
    if (words)
      return filled(words, (key) => (key === "given" ? written(given) : precise(known[key])));
    return {
      params: paramsOf(to, (key) => found(`=${key}`)),
      factor: found("factor"),
      onALine,
    };
  }

  /** @param {string} to @param {{params: Params, factor: number, onALine: boolean}} conversion */
  function codeOf(to, { params, factor, onALine }) {
    const d = axes(params).length;
    const call = rows[to].code[Number(d > 1)][Number(precise(factor) !== "1")];
    /** @type {Params} */
    const slots = { ...params, d, factor };
    const line = filled(call, (key) => (key === "params" ? written(params) : precise(slots[key])));
    return [rows[to].setup, ...(onALine ? [`# ${lineNote}`] : []), line].join("\n");
  }

  /** A button for each target that would work. @param {string} from @param {Params} given */
  function offer(from, given) {
    const results = names.map((to) => to !== from && convert(from, to, given));
    offers.forEach((/** @type {string} */ lead, /** @type {number} */ onALine) => {
      const working = names.filter((_, i) => Object(results[i]).onALine === Boolean(onALine));
      if (working.length) add(offered, "span", { textContent: `${lead}:` });
      for (const name of working) {
        const onclick = () => {
          ui.set("to", name);
          copy.focus(); // this button has just gone
        };
        add(offered, "button", {
          type: "button",
          textContent: name,
          onclick,
        });
      }
    });
  }

  /** A kernel along the first axis, and how far to draw it. @param {string} name @param {Params} given */
  function profile(name, given) {
    const { family } = rows[acting(name, given)];
    const [shape] = shapesOf(name, given);
    const { s2, beta, peak } = shape;
    const s = Math.sqrt(s2);
    if (family === "Matérn") {
      const B = maternOf(beta);
      return {
        reach: 3 * s * Math.sqrt(2 * beta + 1),
        k: (r = 0) => peak * B(r / s),
      };
    }
    const k = (r = 0) => peak * ui.f[family]({ ...shape, r });
    return { reach: family === "periodic" ? 2 * beta : 3 * s, k };
  }

  return (state) => {
    const { from, to } = state;
    const given = paramsOf(from, (key) => state[key]);
    const fault = broken(rows[from].asSource, (key) =>
      key[0] === "#" ? [given[key.slice(1)]].flat().length : given[key],
    );
    const result = fault ?? convert(from, to, given);

    const draft = document.createElement("div");
    for (const name of [from, to]) {
      typeset(add(add(draft, "div", { textContent: `${name}: ` }), "var"), rows[name].text);
    }
    const legends = new Set([...rows[from].legend, ...rows[to].legend]);
    if (rows[from].vector) legends.add("For a length in each dimension, type a list: 1, 2, 3.");
    add(draft, "small", { textContent: [...legends].join(" ") });
    renew(formulas, draft);

    offered.replaceChildren();
    copy.hidden = typeof result === "string";
    if (typeof result === "string") {
      ui.say({ "no conversion": result });
      if (!fault) offer(from, given);
    } else {
      code = codeOf(to, result);
      ui.say({
        code,
        "factor, carried in the code": precise(result.factor),
        ...(result.onALine ? { "take care": `${lineNote}.` } : {}),
      });
    }
    offered.hidden = !offered.firstChild;

    const source = !fault && `${from} s2` in ui.f ? profile(from, given) : undefined;
    const sizes = source ? [source.reach, source.k()] : [NaN];
    const wasHidden = ui.stage.hidden;
    ui.stage.hidden = !sizes.every((size) => size > 1e-30 && size < 1e30);
    if (!source || ui.stage.hidden) return;
    if (wasHidden) panel.resize();
    panel
      .clear([0, source.reach], [0, 1.03 * source.k()])
      .curve(source.k, ui.data.colours[rows[from].family] ?? "other", {
        width: 8,
        alpha: 0.5,
        label: from,
      });
    if (typeof result === "string") return;
    const { k } = profile(to, result.params);
    panel.curve((r) => result.factor * k(r), "ink", { dash: true, label: to });
  };
});
