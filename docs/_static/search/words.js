// How text becomes the terms that search compares. The book and a query go the same way.
/* global Stemmer, stopwords */

export const JAPANESE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]+/gu;
const NUMBER_OR_WORD = /\d+(?:\.\d+)+|[\p{L}\p{N}]+/gu;

/** @type {Record<string, string>} */
const GREEK = {
  α: "alpha",
  β: "beta",
  γ: "gamma",
  ε: "epsilon",
  λ: "lambda",
  μ: "mu",
  ν: "nu",
  σ: "sigma",
  φ: "phi",
  χ: "chi",
  ψ: "psi",
};

const stemmer = new Stemmer();
/** @type {Map<string, string>} */
const stems = new Map();

/** @param {string} word */
function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmer.stemWord(word));
  return stems.get(word) ?? word;
}

/**
 * The words of a text, without case, accents or TeX's commands.
 * @param {string} text
 */
function words(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’]s\b/g, "")
    .replace(/sklearn/g, "scikit-learn")
    .replace(/matrices/g, "matrix")
    .replace(/iz(?=e|ing|ation)/g, "is") // the book's spelling is British
    .replace(/\\([a-z]+)/g, (_, name) => (Object.values(GREEK).includes(name) ? ` ${name} ` : " "))
    .replace(/χ2|\bchi \^2/g, " chi square ")
    .replace(/\p{sc=Greek}/gu, (letter) => ` ${GREEK[letter] ?? letter} `)
    .replace(JAPANESE, " $& ");
  return plain.match(NUMBER_OR_WORD) ?? [];
}

/** @param {string} text */
export function keywords(text) {
  return words(text).filter((word) => !stopwords.has(word));
}

/**
 * Stems for English. Japanese has no spaces, so its terms are its characters and their pairs.
 * @param {string} text
 */
export function terms(text) {
  return keywords(text).flatMap((word) => {
    if (!word.match(JAPANESE)) return [stem(word)];
    const letters = [...word];
    return [...letters, ...letters.slice(1).map((letter, i) => letters[i] + letter)];
  });
}

/**
 * A stem is too short for a half-typed or misspelt word to match, so the word is kept too.
 * @param {string} text
 */
export function termsAndWords(text) {
  return [...terms(text), ...keywords(text).filter((word) => stem(word) !== word)];
}

/**
 * One spelling for a whole name: "Length scales" and "lengthscale" have the same.
 * @param {string} name
 */
export function nameKey(name) {
  return words(name)
    .map((word) => word.replace(/(?<=..)ies$/, "y").replace(/(?<=..)s$/, ""))
    .join("");
}
