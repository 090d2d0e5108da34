// The search page: results follow the box, and the address holds the query.
/* global katex */

import { search } from "./ranking.js";
import { JAPANESE, termsAndWords } from "./words.js";

const MOST_RESULTS = 20;

const searchForm = /** @type {HTMLFormElement} */ (document.getElementById("search-form"));
const searchBox = /** @type {HTMLInputElement} */ (searchForm.querySelector("input"));

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Prose with the matched words marked, and its Japanese declared as such.
 * @param {string} prose
 * @param {string[]} matched
 * @returns {(Node | string)[]}
 */
function marked(prose, matched) {
  return prose.split(new RegExp(`(${JAPANESE.source})`, "u")).flatMap((part, i) => {
    if (i % 2) return [make("span", { lang: "ja" }, part)];
    return part.split(/(\d+(?:\.\d+)+|[\p{L}\p{N}]+)/u).map((word) => {
      const found = termsAndWords(word).some((term) => matched.includes(term));
      return found ? make("mark", {}, word) : word;
    });
  });
}

/**
 * The same, for text that holds formulas as \(TeX\).
 * @param {string} text
 * @param {string[]} matched
 */
function typeset(text, matched) {
  return text.split(/\\\((.*?)\\\)/).flatMap((part, i) => {
    if (i % 2 === 0) return marked(part, matched);
    const formula = make("span", { translate: false });
    katex.render(part, formula, { throwOnError: false });
    return [formula];
  });
}

/** @param {Result} result */
function item({ page, anchor, heading, summary, matched }) {
  // A term or a function is its own title. A section needs its page's.
  const alone = heading && ["Glossary", "API"].includes(page.kind);
  const [title, section] = alone ? [heading, ""] : [page.title, heading];
  const place = section ? `${page.kind} › ${section}` : page.kind;
  return make(
    "li",
    {},
    make("a", { href: anchor ? `${page.url}#${anchor}` : page.url }, ...typeset(title, [])),
    make("p", { className: "place" }, ...typeset(place, [])),
    make("p", { className: "summary" }, ...typeset(summary, matched)),
  );
}

/**
 * @param {number} count
 * @param {boolean} exact
 */
function verdict(count, exact) {
  if (!count) return "Nothing found.";
  if (!exact) return "No exact match. These pages come closest.";
  if (count > MOST_RESULTS) return `The best ${MOST_RESULTS} of ${count} pages.`;
  return count === 1 ? "1 page." : `${count} pages.`;
}

function showResults() {
  const query = searchBox.value.trim();
  const { exact, results } = search(query);
  const items = results.slice(0, MOST_RESULTS).map(item);
  document.getElementById("search-results")?.replaceChildren(...items);
  document
    .getElementById("search-status")
    ?.replaceChildren(query && verdict(results.length, exact));
  document.title = document.title.replace(/^.*(?= - )/, () =>
    query ? `Search: ${query}` : "Search",
  );
}

searchBox.addEventListener("input", () => {
  showResults();
  history.replaceState(null, "", `?${new URLSearchParams({ q: searchBox.value })}`);
});
searchForm.addEventListener("submit", (event) => {
  event.preventDefault();
  // Leaving the box also puts a phone's keyboard away.
  /** @type {HTMLElement | null} */ (document.querySelector("#search-results a"))?.focus();
});

document.querySelector(".sidebar-search-container")?.remove(); // one box is enough
searchBox.value = new URLSearchParams(location.search).get("q") ?? "";
if (!searchBox.value) searchBox.focus();
showResults();
