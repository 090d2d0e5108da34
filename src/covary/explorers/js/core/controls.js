// The controls that Python describes.
import { add, tint, typeset } from "./dom.js";
import { format } from "./maths.js";
import { nearest, stopsOf } from "./stops.js";

/** @typedef {Record<string, any>} State */
/**
 * @typedef {object} Control
 * @property {"slider" | "choice" | "number" | "list"} type a list is set by dragging,
 *   and a number may be several with commas between
 * @property {string} name
 * @property {string} label empty for a control that its explorer shows in its own way
 * @property {any} value the default
 * @property {number} low
 * @property {any} high a number; for a list, it may be one for x and one for y
 * @property {number} [step] left out for a logarithmic slider
 * @property {number[]} [only] a slider's values, if it can take no others
 * @property {string} [colour] of its symbol, throughout the book
 * @property {Record<string, string>} options the label of each choice
 * @property {Record<string, string[]>} [groups] the choices under each heading
 * @property {number[]} lengths that a list may have
 * @property {Record<string, number>} [fields] the entries of a list that can be typed, by name
 * @property {[string, string[]]} [when] shown only while that choice has one of these values
 */
/** Makes a control's inputs in a row, and gives the function that shows a value in them.
 * @typedef {(row: HTMLElement, control: Control, set: (value: any) => void) =>
 *   (value: any) => void} Maker */

// Without this, Back would restore an input and tell the explorer nothing.
const FORGETFUL = { autocomplete: /** @type {const} */ ("off") };
const TEXT = { ...FORGETFUL, type: "text", spellcheck: false, autocapitalize: "off" };

/** A number as people type it: 0.5, 0,5 (a phone's keypad may have no point) or 1/2.
 * @param {string} text */
function parse(text) {
  const parts = text.normalize("NFKC").replaceAll("−", "-").replaceAll(",", ".").split("/");
  const [above, below = 1] = parts.map((part) => (part.trim() ? Number(part) : NaN));
  return parts.length > 2 ? NaN : above / below;
}

/** A box for one number. One that is out of range changes nothing, and the reader is told.
 * @param {Element} parent @param {string} ariaLabel
 * @param {{low: number, high: number, only?: number[]}} range @param {(x: number) => void} set */
export function field(parent, ariaLabel, { low, high, only }, set) {
  const inputMode = low < 0 ? "text" : "decimal"; // that keypad has no minus sign
  const input = add(parent, "input", { ...TEXT, className: "cx-value", ariaLabel, inputMode });
  const fault = add(parent, "span", { className: "cx-fault", role: "alert" });
  input.onfocus = () => input.select();
  input.onchange = () => {
    const x = parse(input.value);
    if (only?.includes(x) ?? (x >= low && x <= high)) return set(x);
    input.ariaInvalid = "true";
    fault.textContent = only
      ? `Type one of ${only.join(", ")}.`
      : `Type a number from ${format(low)} to ${format(high)}.`;
  };
  return (/** @type {number} */ x) => {
    if (input.value.trim() !== String(x)) input.value = format(x);
    [input.ariaInvalid, fault.textContent] = [null, ""];
  };
}

/** @type {Record<Control["type"], Maker>} */
const MAKERS = {
  choice(row, { name, options, groups }, set) {
    const menu = add(row, "select", { ...FORGETFUL, name });
    for (const [label, values] of Object.entries(groups ?? { "": Object.keys(options) })) {
      const group = label ? add(menu, "optgroup", { label }) : menu;
      for (const value of values) add(group, "option", { value, text: options[value] });
    }
    menu.oninput = () => set(menu.value);
    return (value) => (menu.value = value);
  },

  number(row, { name }, set) {
    const input = add(row, "input", { ...TEXT, name });
    const typed = () => {
      const numbers = (input.value.replaceAll("−", "-").match(/[^\s,[\]()]+/g) ?? []).map(Number);
      return numbers.length > 1 ? numbers : (numbers[0] ?? NaN);
    };
    input.oninput = () => set(typed());
    input.onkeydown = (event) => {
      const [x, by] = [typed(), { ArrowUp: 1, ArrowDown: -1 }[event.key]];
      if (!by || Array.isArray(x)) return;
      event.preventDefault();
      set(Number(((x || 0) + by).toPrecision(15)));
    };
    // What the reader is typing, such as "0.10" or "1e", stays as typed.
    return (x) => {
      if (String(x) !== String(typed())) input.value = Number.isNaN(x) ? "" : [x].flat().join(", ");
    };
  },

  slider(row, control, set) {
    const [ariaLabel, stops] = [row.textContent ?? "", stopsOf(control)];
    const show = field(row, `${ariaLabel}, as a number`, control, set);
    const range = { type: "range", max: String(stops.length - 1), name: control.name, ariaLabel };
    const slider = add(row, "input", { ...FORGETFUL, ...range });
    let now = control.value;
    slider.oninput = () => set(stops[slider.valueAsNumber]);
    // From a typed value between two stops, a key goes to one of those two.
    slider.onkeydown = (event) => {
      const [above, below] = [stops.find((x) => x > now), stops.findLast((x) => x < now)];
      const next = { ArrowRight: above, ArrowUp: above, ArrowLeft: below, ArrowDown: below };
      const target = { ...next, Home: control.low, End: control.high }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      set(target);
    };
    return (x) => {
      show((now = x));
      slider.valueAsNumber = nearest(stops, x);
      slider.ariaValueText = format(x);
    };
  },

  list(row, { low, high, fields = {} }, set) {
    const highs = [high].flat();
    /** @type {number[]} */
    let now = [];
    const shows = Object.entries(fields).map(([label, i]) => {
      const range = { low, high: highs[i % highs.length] };
      const show = field(row, label, range, (x) => set(now.with(i, x)));
      return () => show(now[i]);
    });
    return (list) => {
      now = list;
      for (const show of shows) show();
    };
  },
};

/** Build a control. The result brings it up to date with a state.
 * @param {Element} parent @param {Control} control @param {(value: any) => void} set
 * @returns {(state: State) => void} */
export function build(parent, control, set) {
  const { type, name, label, colour, when } = control;
  const single = type === "choice" || type === "number";
  const row = add(parent, single ? "label" : "div", { className: `cx-control cx-${type}` });
  typeset(add(row, "span", { className: colour ? "cx-symbol" : "" }), label);
  if (colour) tint(row, colour);
  const show = MAKERS[type](row, control, set);
  return (state) => {
    row.hidden = when !== undefined && !when[1].includes(state[when[0]]);
    show(state[name]);
  };
}
