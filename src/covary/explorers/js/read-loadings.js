import { add, renew } from "./core/dom.js";
import { define } from "./core/explorer.js";
import { dot, format, largest, upTo } from "./core/maths.js";

/** How many of a variable's companions are named. */
const COMPANIONS = 3;

define("read-loadings", (ui) => {
  /** On uncorrelated factors, the dot product of two `rows` is their covariance.
   * @type {{names: string[], rows: number[][], explained: number[], top: number,
   *   standardized: boolean, views: any}} */
  const { names, rows, explained, top, standardized, views } = ui.data;
  const [share, link] = standardized
    ? ["communality", "correlation"]
    : ["common variance", "covariance"];
  const factors = upTo(rows[0].length);

  /** @param {number} x @param {number} scale */
  function written(x, scale) {
    if (scale < 0.1 || scale > 1000) return format(Math.abs(x) < scale / 1e4 ? 0 : x, 3);
    return (Number(x.toFixed(2)) || 0).toFixed(2).replace("-", "−");
  }
  /** A number on a colour that lets the page through, in light and in dark.
   * @param {HTMLElement} cell @param {number | undefined} x @param {number} scale */
  function show(cell, x, scale) {
    const strength = 40 * Math.min(Math.abs(x ?? 0) / scale, 1);
    const colour = `var(--cx-${(x ?? 0) < 0 ? "wrong" : "imq"})`;
    cell.textContent = x === undefined ? "" : written(x, scale);
    cell.style.background = `color-mix(in srgb, ${colour} ${strength.toFixed()}%, transparent)`;
  }

  ui.stage.before(ui.form);
  const ariaLabel = standardized ? "Standardised loadings" : "Loadings, in their own units";
  add(ui.stage, "div", { className: "cx-title", textContent: ariaLabel });
  const box = add(ui.stage, "div", { className: "cx-table", role: "group", ariaLabel });
  const table = add(box, "table");
  const head = add(add(table, "thead"), "tr");
  const titles = ["variable", ...factors.map((m) => `factor ${m + 1}`), share, ""];
  const [last] = titles
    .map((textContent) => add(head, "th", { scope: "col", textContent }))
    .slice(-1);
  const [body, foot] = [add(table, "tbody"), add(table, "tfoot")];
  const lines = names.map((name, d) => {
    const line = add(body, "tr", { onclick: () => ui.set("picked", String(d)) });
    const heading = add(line, "th", { scope: "row" });
    const button = add(heading, "button", { type: "button", textContent: name || "(no name)" });
    const cells = factors.map(() => add(line, "td"));
    const textContent = written(explained[d], standardized ? 1 : largest(explained));
    add(line, "td", { textContent });
    return { line, button, cells, tie: add(line, "td") };
  });
  // The table is one stop for Tab, and the arrow keys move within it.
  body.onkeydown = (event) => {
    const order = [...body.querySelectorAll("button")];
    const at = order.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: order.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    order[to]?.click();
    order[to]?.focus();
  };
  const sentences = add(ui.root, "ul", { className: "cx-sentences" });
  ui.readouts.after(sentences);

  return ({ rotation, order, threshold, picked }) => {
    const [view, d] = [views[rotation], Number(picked)];
    const ties = rows.map((row) => dot(row, rows[d]));
    const scale = standardized ? 1 : largest(explained);
    /** @type {number[]} */
    const wanted = order === "sorted" ? view.order : upTo(names.length);
    if (wanted.some((i, at) => body.children[at] !== lines[i].line))
      body.append(...wanted.map((i) => lines[i].line));
    last.textContent = `${link} with ${names[d]}`;
    lines.forEach(({ line, button, cells, tie }, i) => {
      view.L[i].forEach((/** @type {number} */ x, /** @type {number} */ m) =>
        show(cells[m], Math.abs(x) < threshold ? undefined : x, top),
      );
      show(tie, i === d ? undefined : ties[i], scale);
      Object.assign(button, { ariaPressed: String(i === d), tabIndex: i === d ? 0 : -1 });
      line.className = i === d ? "cx-picked" : "";
    });

    const [below, said] = [document.createElement("tfoot"), document.createElement("ul")];
    view.Phi?.forEach((/** @type {number[]} */ row, /** @type {number} */ m) => {
      const line = add(below, "tr");
      add(line, "th", { scope: "row", textContent: `correlation with factor ${m + 1}` });
      for (const x of row) add(line, "td", { textContent: written(x, 1) });
    });
    for (const textContent of view.sentences) add(said, "li", { textContent });
    renew(foot, below);
    renew(sentences, said);

    const companions = upTo(names.length)
      .filter((i) => i !== d && Math.abs(ties[i]) > 0.005 * scale)
      .sort((a, b) => Math.abs(ties[b]) - Math.abs(ties[a]))
      .slice(0, COMPANIONS)
      .map((i) => `${names[i]} (${written(ties[i], scale)})`);
    ui.say({
      variable: names[d],
      [share]: standardized
        ? `${Math.round(100 * explained[d])}% of its variance is explained`
        : format(explained[d]),
      [`the model's strongest ${link}s`]: companions.join(", ") || "none",
    });
  };
});
