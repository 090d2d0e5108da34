// The page that compares formulas. Its address holds the question, after the #, so that links,
// Back and reload work, and no server is told. Python makes each answer, as escaped HTML.

import { Python } from "./python.js";

const python = new Python("formulas", 60);
const katexAddress = "./vendor/katex.mjs"; // which the build copies there
const katex = import(katexAddress);

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const fields = [element("first"), element("second")];
const answer = /** @type {HTMLElement} */ (document.querySelector(".workbench-answer"));
const example = [element("proved").innerHTML, element("numerical").innerHTML];
const VALUE = "at."; // before a parameter's name, in the address

/** @typedef {{first: string, second: string, values: Record<string, number>}} Question */

/** @returns {Question} The question that is answered, or on its way. */
function fromAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [first, second] = fields.map((field) =>
    link.has("first") ? (link.get(field.name) ?? "") : field.defaultValue,
  );
  const values = [...link]
    .filter(([key, value]) => key.startsWith(VALUE) && Number.isFinite(Number(value)))
    .map(([key, value]) => [key.slice(VALUE.length), Number(value)]);
  return { first, second, values: Object.fromEntries(values) };
}

/** @param {Question} question */
function address({ first, second, values }) {
  const link = new URLSearchParams(second ? { first, second } : { first });
  for (const [name, value] of Object.entries(values)) link.set(VALUE + name, String(value));
  // A chat program would leave a last star or full stop out of the link.
  return `#${link}`.replaceAll("*", "%2A").replace(/\.$/, "%2E");
}

/** @param {string} id @param {string} html */
async function show(id, html) {
  const { render } = await katex;
  element(id).innerHTML = html;
  for (const formula of element(id).querySelectorAll(".tex")) {
    render(formula.textContent, formula, { throwOnError: false, strict: false });
    formula.className = "typeset";
    formula.setAttribute("translate", "no");
  }
}

/** @param {{field?: string, mistake?: string}} reply */
function mark({ field, mistake = "" }) {
  const [what, ...place] = mistake.split("\n");
  for (const each of fields) {
    const box = element(`${each.id}-mistake`);
    each.ariaInvalid = String(each.id === field);
    box.textContent = each.id === field ? what : "";
    if (each.id === field && place.length) {
      box.appendChild(document.createElement("pre")).textContent = place
        .map((line) => line.slice(4))
        .join("\n");
    }
  }
}

let latest = fromAddress();

/**
 * @param {Question} question
 * @param {string[]} parts Those of the answer to replace.
 * @returns {Promise<boolean>} Whether it was answered.
 */
async function ask(question, parts = ["proved", "numerical"]) {
  latest = question;
  mark({});
  answer.inert = parts.includes("proved"); // its boxes belong to the last question
  const [reply = {}] = await Promise.all([python.call("answer", question), katex]);
  if (question !== latest) return false;
  mark(reply);
  if (reply.mistake) python.say("");
  answer.inert = false;
  // An answer is never left under formulas that it is not about.
  answer.hidden = !reply.proved;
  if (reply.proved) await Promise.all(parts.map((part) => show(part, reply[part])));
  return !answer.hidden;
}

/** Ask about what the fields hold, as a new step in the history. */
async function submit() {
  const [first, second] = fields.map((field) => field.value);
  const question = { first, second, values: {} };
  if (address(question) !== location.hash) history.pushState(null, "", address(question));
  if (!(await ask(question))) return;
  const verdict = /** @type {HTMLElement} */ (answer.querySelector(".verdict"));
  python.say(`${verdict.querySelector("h2")?.textContent}.`);
  verdict.scrollIntoView({ block: "nearest" });
}

/** Make the page show what its address says. */
function follow() {
  const question = fromAddress();
  fields[0].value = question.first;
  fields[1].value = question.second;
  if (location.hash.includes("first=")) return ask(question);
  latest = question;
  python.cancel();
  mark({});
  [element("proved").innerHTML, element("numerical").innerHTML] = example;
  answer.hidden = answer.inert = false;
}

element("question").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});

element("swap").addEventListener("click", () => {
  [fields[0].value, fields[1].value] = [fields[1].value, fields[0].value];
  submit();
});

for (const button of document.querySelectorAll("[data-first]")) {
  button.addEventListener("click", () => {
    for (const field of fields) field.value = button.getAttribute(`data-${field.id}`) ?? "";
    submit();
  });
}

element("share").addEventListener("click", async () => {
  const [first, second] = fields.map((field) => field.value);
  const values = first === latest.first && second === latest.second ? latest.values : {};
  const link = new URL(address({ first, second, values }), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    python.say("The link is copied.");
  } catch {
    prompt("Copy this link:", link);
  }
});

answer.addEventListener("submit", (event) => event.preventDefault());
answer.addEventListener("input", () => {
  const boxes = [...answer.querySelectorAll("input")];
  for (const box of boxes) box.ariaInvalid = String(!Number.isFinite(box.valueAsNumber));
  if (boxes.some((box) => box.ariaInvalid === "true")) {
    python.cancel();
    latest = { ...latest };
    return show("numerical", '<p class="workbench-error">Give each parameter a number.</p>');
  }
  const values = Object.fromEntries(boxes.map((box) => [box.name, box.valueAsNumber]));
  history.replaceState(null, "", address({ ...latest, values }));
  ask({ ...latest, values }, ["numerical"]);
});

addEventListener("popstate", () => {
  // A link to a heading or to the top of the page is no new question.
  if (location.hash.includes("first=") || !location.href.includes("#")) follow();
});
if (location.hash.includes("first=")) {
  answer.hidden = true;
  follow();
}
