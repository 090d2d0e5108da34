// Which pages answer a query, and which of their sentences show it.
/* global MiniSearch, PAGES */

import { keywords, nameKey, terms, termsAndWords } from "./words.js";

const SUMMARY_LENGTH = 110; // a summary takes whole sentences until it has this many characters

const PASSAGES = PAGES.flatMap((page) => page.passages.map((passage) => ({ ...passage, page })));

const index = new MiniSearch({
  fields: ["title", "heading", "names", "stressed", "prose", "rest"],
  tokenize: termsAndWords,
  searchOptions: {
    tokenize: terms,
    boost: { title: 3, heading: 3, names: 3, stressed: 1.5, rest: 0.4 },
    prefix: (term) => /^\D{3,}/.test(term),
    weights: { prefix: 0.2, fuzzy: 0.2 },
  },
});
index.addAll(
  PASSAGES.map(({ page, anchor, heading, names, stressed, sentences, rest }, id) => ({
    id,
    title: anchor ? "" : page.title,
    heading,
    names: names.join(" "),
    stressed: stressed.join(" "),
    prose: sentences.join(" "),
    rest: rest.join(" "),
  })),
);

const PHRASES = PASSAGES.map(({ heading, sentences, rest }) => {
  return ` ${terms([heading, ...sentences, ...rest].join(" ")).join(" ")} `;
});
const KEYS = PASSAGES.map((passage) => passage.names.map(nameKey));

/**
 * What multiplies a passage's score: its page's weight, doubled if it has the words in a row.
 * @param {string} query
 * @returns {(id: number) => number}
 */
function weigh(query) {
  const phrase = ` ${terms(query).join(" ")} `;
  return (id) => PASSAGES[id].page.weight * (PHRASES[id].includes(phrase) ? 2 : 1);
}

/**
 * The passages that are called by this query, by its keywords, or by a dotted number in it.
 * @param {string} query
 */
function called(query) {
  const numbers = terms(query).filter((term) => term.includes("."));
  const wanted = [query, keywords(query).join(" "), ...numbers].map(nameKey);
  const answers = (/** @type {string} */ key) => {
    return PASSAGES.filter((_, id) => KEYS[id].includes(key));
  };
  // What is spelt as code, such as same_kernel or FactorAnalysis, asks for the API.
  const isCode = /_|[a-z][A-Z]/.test(query);
  const objects = PASSAGES.filter(({ heading }) => isCode && heading.endsWith(`.${query}`));
  return [
    ...objects,
    ...wanted.flatMap((key) => answers(key).sort((a, b) => b.page.weight - a.page.weight)),
  ];
}

/**
 * A few sentences, around the first that has the most of these terms.
 * @param {Passage} passage
 * @param {string[]} wanted
 */
function summarise({ sentences }, wanted) {
  const counts = sentences.map((sentence) => {
    const has = termsAndWords(sentence);
    return wanted.filter((term) => has.includes(term)).length;
  });
  let start = counts.indexOf(Math.max(...counts));
  let end = start + 1;
  const quote = (from = start, to = end) => sentences.slice(from, to).join(" ");
  if (quote(0, start).length < SUMMARY_LENGTH / 2) start = 0; // keep a short "Yes."
  while (quote().length < SUMMARY_LENGTH && end < sentences.length) end++;
  while (quote().length < SUMMARY_LENGTH && start > 0) start--;
  return quote();
}

/**
 * The best passage of each page, best first. `exact` is false if only a looser match found any.
 * @param {string} query
 * @returns {{ exact: boolean, results: Result[] }}
 */
export function search(query) {
  const named = called(query);
  const boostDocument = weigh(query);
  let matches = index.search(query, { boostDocument, combineWith: "AND" });
  const exact = named.length + matches.length > 0;
  if (!exact) {
    const fuzzy = (/** @type {string} */ term) => /^\D{5,}$/.test(term) && 0.2;
    matches = index.search(query, { boostDocument, fuzzy, tokenize: termsAndWords });
  }

  /** @type {Map<Page, Result>} */
  const results = new Map();
  for (const { passage, matched } of [
    ...named.map((passage) => ({ passage, matched: terms(query) })),
    ...matches.map((match) => ({ passage: PASSAGES[match.id], matched: match.terms })),
  ]) {
    const { page, anchor, heading } = passage;
    if (results.has(page)) continue;
    // A passage that is all code or table borrows the page's first words.
    const quoted = [passage, ...page.passages].find((each) => each.sentences.length) ?? passage;
    results.set(page, { page, anchor, heading, matched, summary: summarise(quoted, matched) });
  }
  return { exact, results: [...results.values()] };
}
