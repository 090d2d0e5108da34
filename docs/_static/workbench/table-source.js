// Where a table comes from: typed or pasted into a field, dropped on it, or chosen as a file.

const MOST_MEGABYTES = 100;
const LONGEST_SHOWN = 100_000; // characters; a field that lays out more would freeze the page

/** @typedef {{name: string, pasted: boolean, content: Blob}} Table */

export class Source {
  /** @type {Table | undefined} What stands in for the field's text. */ #held;

  /**
   * @param {string} id Of the field. Its file input is `id`-file.
   * @param {string} name What to call its text, as a file.
   * @param {() => void} arrived Called when a whole table has come in one go.
   * @param {(message: string) => void} refuse
   */
  constructor(id, name, arrived, refuse) {
    const field = /** @type {HTMLTextAreaElement} */ (document.getElementById(id));
    const chooser = /** @type {HTMLInputElement} */ (document.getElementById(`${id}-file`));
    this.field = field;
    this.name = name;
    this.prompt = field.placeholder;

    /** @param {Table} table */
    const hold = (table) => {
      const { size } = table.content;
      const what = table.pasted ? "What you pasted" : table.name;
      if (size > 1e6 * MOST_MEGABYTES) {
        return refuse(`${what} is over this page's limit of ${MOST_MEGABYTES} MB.`);
      }
      this.write("");
      this.#held = table;
      const amount = size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
      field.placeholder = `${what} (${amount}) is held here.\nPaste or drop another to replace it.`;
      arrived();
    };
    /** @param {File | undefined} file */
    this.take = (file) => file && hold({ name: file.name, pasted: false, content: file });

    chooser.addEventListener("change", () => {
      this.take(chooser.files?.[0]);
      chooser.value = ""; // so that the same file can be chosen again, once it is mended
    });
    field.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (text.length <= LONGEST_SHOWN) return;
      event.preventDefault();
      hold(this.#pasted(text));
    });
    field.addEventListener("input", () => this.#release());
  }

  /** The mark says that it is UTF-8, to Python and to a spreadsheet. @param {string} text */
  #pasted(text) {
    return { name: this.name, pasted: true, content: new Blob(["\ufeff", text]) };
  }

  #release() {
    this.#held = undefined;
    this.field.placeholder = this.prompt;
  }

  /** @param {string} text */
  write(text) {
    this.#release();
    this.field.value = text;
    this.field.scrollTo(0, 0);
  }

  /** @returns {Table | undefined} */
  get table() {
    return this.#held ?? (this.field.value.trim() ? this.#pasted(this.field.value) : undefined);
  }
}
