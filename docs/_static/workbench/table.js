// The page that reads a table. Python makes each answer, controls included, as escaped HTML.
// Nothing of the reader's goes into the address, or into storage.

import { Python } from "./python.js";
import { Source } from "./table-source.js";

/** A table that has been read, and what the reader has corrected since.
 * @typedef {import("./table-source.js").Table &
 *   {bytes: Uint8Array, fields: Record<string, unknown>, ticks: Map<string, boolean>}} Read */

const python = new Python("table", 300);
/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const answer = /** @type {HTMLElement} */ (document.querySelector(".workbench-answer"));
const another = /** @type {HTMLDetailsElement} */ (document.getElementById("another"));
/** @param {string} message */
const refuse = (message) => python.fail(message);
const sources = [
  new Source("first", "table.txt", read, refuse),
  new Source("second", "second.txt", read, refuse),
];
const RENAMING = ["kind", "header", "transposed", "encoding"]; // after which ticks mean nothing

/** @type {Read[]} */ let tables = [];
/** @type {Record<string, unknown>} */ let model = {};
let csv = "";
let unread = false; // whether the reading on the page is out of date
let turn = 0; // the newest question's number

/** Replace a part of the answer, and leave the reader where they were.
 * @param {string} id @param {string} html */
function show(id, html) {
  const part = element(id);
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const inside = part.contains(focused);
  const folds = [...part.querySelectorAll("details")];
  const scrolls = [...part.querySelectorAll(".ticks > div")].map((list) => list.scrollTop);
  const draft = document.createElement("template");
  draft.innerHTML = html;
  for (const { id, open } of folds) draft.content.getElementById(id)?.toggleAttribute("open", open);
  const twin = inside && draft.content.getElementById(focused.id);
  if (twin && focused.type === "text") twin.setAttribute("value", focused.value);
  part.replaceChildren(draft.content);
  part.querySelectorAll(".ticks > div").forEach((list, n) => (list.scrollTop = scrolls[n] ?? 0));
  if (!twin) return;
  twin.closest("details")?.setAttribute("open", ""); // where a field goes once its doubt is settled
  twin.focus({ preventScroll: true });
  if (focused.type === "text") {
    element(twin.id).setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** @param {boolean} busy */
function setBusy(busy) {
  answer.ariaBusy = String(busy);
  element("until").hidden = true;
}

/** Show what was read, and only then fit it: its controls are of use while a slow fit runs.
 * @param {boolean} reread Whether the reading may have changed. */
async function ask(reread) {
  const mine = ++turn;
  const question = {
    first: tables[0].bytes,
    second: tables[1]?.bytes ?? null,
    options: tables.map(({ name, pasted, fields, ticks }) => {
      return { ...fields, name, pasted, ticks: [...ticks] };
    }),
    model,
  };
  setBusy(true);
  csv = "";
  unread ||= reread;
  let reply = unread ? await python.call("read", question) : { usable: true };
  if (mine !== turn) return;
  if (reply?.controls) {
    show("controls", reply.controls);
    unread = false;
  }
  if (reply?.usable) reply = await python.call("explain", question);
  if (mine !== turn) return;
  show("results", reply?.results ?? "");
  csv = reply?.csv ?? "";
  if (reply) python.say(csv ? "The answer is below." : "See the message below.");
  setBusy(false);
}

/** @param {Uint8Array} a @param {Uint8Array} b */
const equal = (a, b) => a.length === b.length && a.every((byte, n) => byte === b[n]);

/** Take the tables from their fields. One that has not changed keeps its corrections.
 * @returns {Promise<boolean>} Whether the first is such a one. */
async function gather() {
  const before = tables;
  tables = await Promise.all(
    sources
      .flatMap((source) => source.table ?? [])
      .map(async (table, n) => {
        const bytes = new Uint8Array(await table.content.arrayBuffer());
        if (before[n] && equal(before[n].bytes, bytes)) return { ...before[n], ...table };
        return { ...table, bytes, fields: {}, ticks: new Map() };
      }),
  );
  return tables[0].bytes === before[0]?.bytes;
}

async function read() {
  if (!sources[0].table) return refuse("Paste a table into “Your table”, or choose a file.");
  try {
    if (!(await gather())) {
      model = {};
      clear();
    }
  } catch {
    return refuse("The file could not be opened. If it has changed or moved, choose it again.");
  }
  await ask(true);
}

function clear() {
  for (const part of ["controls", "results"]) element(part).replaceChildren();
  setBusy(false);
}

/** Put an example into the fields. @param {string} name */
async function fill(name) {
  const mine = ++turn;
  const texts = await python.call("sample", { name });
  if (!texts || mine !== turn) return false;
  sources.forEach((source, n) => source.write(texts[n] ?? ""));
  another.open = texts.length > 1;
  return true;
}

/** The example that the page opens with has no table behind it until one is needed. */
async function haveTable() {
  if (tables.length) return true;
  const [text] = (await python.call("sample", { name: "data" })) ?? [];
  if (!text) return false;
  const [content, bytes] = [new Blob([text]), new TextEncoder().encode(text)];
  tables = [{ name: "table.txt", pasted: true, content, bytes, fields: {}, ticks: new Map() }];
  return true;
}

/** @param {Blob} content @param {string} name */
function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Both forms have the method "dialog", so the browser sends nothing, even before this has loaded.
element("question").addEventListener("submit", read);
element("question").addEventListener("reset", () => {
  turn++;
  python.cancel();
  for (const source of sources) source.write("");
  tables = [];
  clear();
});
for (const button of document.querySelectorAll("[data-sample]")) {
  const name = button.getAttribute("data-sample") ?? "";
  button.addEventListener("click", async () => (await fill(name)) && read());
}

answer.addEventListener("change", async ({ target }) => {
  const { name, value, checked, type, dataset } = /** @type {HTMLInputElement} */ (target);
  if (dataset.group === "model") model[name] = type === "checkbox" ? checked : value;
  setBusy(true);
  if (!(await haveTable())) return;
  const table = tables[Number(dataset.group)];
  if (name === "ticks") table.ticks.set(value, checked);
  else if (table) table.fields[name] = value;
  if (RENAMING.includes(name)) table.ticks.clear();
  if (name === "kind") model = {};
  await ask(Boolean(table));
});
answer.addEventListener("click", async ({ target }) => {
  const { id, dataset } = /** @type {HTMLElement} */ (target);
  if (!(id === "save-csv" || dataset.save || dataset.ticks) || !(await haveTable())) return;
  if (dataset.ticks) {
    const boxes = element(id).closest("fieldset")?.querySelectorAll("input") ?? [];
    const unticked = dataset.ticks === "none" ? [...boxes] : [];
    for (const box of unticked) box.checked = false;
    tables[Number(dataset.group)].ticks = new Map(unticked.map((box) => [box.value, false]));
    return ask(true);
  }
  if (dataset.save) {
    const { content, name } = tables[Number(dataset.save)];
    return save(content, name);
  }
  if (!csv) await ask(false);
  if (csv) save(new Blob([csv], { type: "text/csv" }), "loadings.csv");
});

// A file that misses the field would otherwise be opened in place of this page.
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  sources[Number(another.contains(/** @type {Node} */ (event.target)))].take(file);
  another.open ||= Boolean(sources[1].table);
});
