// What the search page's other scripts define: see _templates/search.html.

/** As in _ext/book/passages.py. */
interface Passage {
  anchor: string;
  heading: string;
  sentences: string[];
  stressed: string[];
  rest: string[];
  names: string[];
}

interface Page {
  url: string;
  title: string;
  kind: string;
  weight: number;
  passages: Passage[];
}

interface Result {
  page: Page;
  anchor: string;
  heading: string;
  summary: string;
  matched: string[];
}

declare const PAGES: Page[];
declare const MiniSearch: typeof import("minisearch", {
  with: { "resolution-mode": "import" },
}).default;
declare const katex: { render(tex: string, into: HTMLElement, options: object): void };

// Sphinx's language_data.js
declare const stopwords: Set<string>;
declare const Stemmer: new () => { stemWord(word: string): string };
