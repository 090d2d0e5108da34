// An explorer: state, controls, panels and read-outs.
import { addressWith, decode, encode, readAddress, writeAddress } from "./address.js";
import { build } from "./controls.js";
import { add, renew, typeset } from "./dom.js";
import { format } from "./maths.js";
import { Panel } from "./panel.js";

/** @typedef {import("./controls.js").State} State */

/** Below this a read-out is what rounding left of terms near 1 that cancel, and reads 0. */
const RESIDUE = 1e-9;
/** The address follows a drag once it has rested for this many milliseconds, since browsers
 * limit how often it may change. */
const REST = 400;

export class Explorer {
  /** @param {HTMLElement} host @param {string} kind */
  constructor(host, kind) {
    const spec = JSON.parse(host.dataset.spec ?? "");
    const rank = [...document.querySelectorAll(host.localName)].indexOf(host) + 1;
    /** Its name in the address. The second of a kind on a page is KIND-2. */
    this.key = rank > 1 ? `${kind}-${rank}` : kind;
    host.id = `explore-${this.key}`;
    /** JupyterLab's address belongs to the application. */
    this.hasAddress = !host.closest(".jp-OutputArea");
    /** What the address held when it was last read or written. @type {string | null} */
    this.saved = null;
    this.timer = 0;
    /** @type {import("./controls.js").Control[]} */
    this.controls = spec.controls;
    /** @type {any} */
    this.data = spec.data;
    for (const [name, lender] of Object.entries(spec.borrowed)) {
      const holder = /** @type {any} */ (document.getElementById(`explore-${lender}`));
      this.data[name] = holder.ui.data[name];
    }
    /** The formulas that Python generated. Each takes an object of named values.
     * @type {Record<string, (values: State) => number>} */
    this.f = {};
    for (const [name, code] of Object.entries(spec.formulas)) {
      this.f[name] = /** @type {any} */ (new Function("v", `return ${code}`));
    }
    /** @type {import("./panel.js").Look} */
    this.look = { colours: {}, maps: spec.maps };
    this.palettes = spec.palettes;
    /** @type {State} */
    this.state = this.defaults();
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {((state: State) => void)[]} */
    this.followers = [];
    /** @type {(state: State) => void} */
    this.draw = () => {};
    /** Make other settings follow the one that changed.
     * @type {(state: State, changed: string) => void} */
    this.link = () => {};
    /** Take up a whole new state, from the address or from Reset.
     * @type {(state: State) => void} */
    this.settle = () => {};

    this.root = add(host, "div", { className: "cx-live" });
    // JupyterLab would take the arrow keys for its own shortcuts.
    this.root.addEventListener("keydown", (event) => event.stopPropagation());
    typeset(add(this.root, "p", { className: "cx-hint" }), spec.hint);
    this.notice = add(this.root, "p", {
      className: "cx-notice",
      textContent: "The settings in this link could not be read, so these are the defaults.",
    });
    this.stage = add(this.root, "div", { className: "cx-stage" });
    const form = (this.form = add(this.root, "div", { className: "cx-controls" }));
    for (const control of this.controls.filter(({ label }) => label)) {
      this.followers.push(build(form, control, (value) => this.set(control.name, value)));
    }
    this.readouts = add(this.root, "div", { className: "cx-readouts", ariaLive: "polite" });
    /** @type {HTMLElement} */
    this.buttons = add(this.root, "div", { className: "cx-buttons" });
    this.status = add(this.buttons, "span", { className: "cx-status", role: "status" });
    this.copyBox = add(this.root, "textarea", {
      readOnly: true,
      hidden: true,
      ariaLabel: "Text to copy",
    });
    if (spec.credit) add(this.root, "p", { className: "cx-credit", textContent: spec.credit });
    this.button("Reset", () => {
      this.open(null);
      this.update();
    });
    this.button("Copy link", () => {
      const link = addressWith(this.key, encode(this.controls, this.state));
      link.hash = host.id;
      this.copy(link.href, "Link");
    }).className = "cx-share";
    for (const end of ["click", "pointerup", "keyup", "change"])
      this.root.addEventListener(end, () => this.save());
    form.addEventListener("input", ({ target }) => {
      if (/** @type {HTMLInputElement} */ (target).type !== "range") this.save();
    });
  }

  /** Start from the settings in a link. @param {string | null} text */
  open(text) {
    const settings = decode(this.controls, text);
    this.saved = text;
    this.notice.hidden = settings !== null;
    this.state = { ...this.defaults(), ...settings };
    this.settle(this.state);
  }

  /** Put the settings into the address, now. */
  save() {
    clearTimeout(this.timer);
    if (!this.hasAddress) return;
    writeAddress(this.key, encode(this.controls, this.state));
    this.saved = readAddress(this.key);
  }

  /** Follow the address, where Back or Forward has changed it within one page. */
  follow() {
    if (readAddress(this.key) === this.saved) return;
    this.open(readAddress(this.key));
    this.update();
  }

  defaults() {
    return structuredClone(Object.fromEntries(this.controls.map((c) => [c.name, c.value])));
  }

  /** @param {string} name @param {any} value */
  set(name, value) {
    this.state[name] = value;
    this.link(this.state, name);
    this.notice.hidden = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), REST);
    this.update();
  }

  update() {
    this.copyBox.hidden = true;
    this.status.textContent = "";
    this.draw(this.state);
    for (const { legend, key } of this.panels) renew(legend, key);
    for (const follow of this.followers) follow(this.state);
  }

  /** Take the page's width and theme afresh. */
  refresh() {
    const [red] = (getComputedStyle(this.root).color.match(/[\d.]+/g) ?? []).map(Number);
    const theme = red > 128 ? "dark" : "light";
    this.root.style.colorScheme = theme;
    this.look.colours = this.palettes[theme];
    for (const [name, colour] of Object.entries(this.look.colours))
      this.root.style.setProperty(`--cx-${name}`, colour);
    for (const panel of this.panels) panel.resize();
    this.update();
  }

  /** @param {string} title @param {import("./panel.js").Layout} layout */
  panel(title, layout = {}) {
    this.panels.push(new Panel(this.stage, title, layout, this.look));
    return this.panels[this.panels.length - 1];
  }

  /** @param {string} textContent @param {() => void} onclick */
  button(textContent, onclick) {
    return add(this.buttons, "button", { type: "button", textContent, onclick });
  }

  /** Put text on the clipboard, and say so. Where the browser forbids that, show it selected.
   * @param {string} value @param {string} what */
  async copy(value, what) {
    Object.assign(this.copyBox, { value, rows: value.split("\n").length + 1 });
    try {
      await navigator.clipboard.writeText(value);
      this.status.textContent = `${what} copied.`;
    } catch {
      this.status.textContent = "This browser did not let the page copy. Copy the text below.";
      Object.assign(this.copyBox, { hidden: false }).select();
    }
  }

  /** Replace the read-outs. Pass as text a number that is truly tiny, such as a kernel's tail.
   * @param {Record<string, number | number[] | string>} values */
  say(values) {
    const draft = document.createElement("div");
    for (const [label, value] of Object.entries(values)) {
      const text =
        typeof value === "string"
          ? value
          : [value]
              .flat()
              .map((x) => format(Math.abs(x) < RESIDUE ? 0 : x))
              .join(", ");
      const line = add(draft, "span", { textContent: `${label}: ` });
      add(line, "strong", { textContent: text }).dataset.label = label;
    }
    renew(this.readouts, draft);
  }

  /** @param {string} name */
  control(name) {
    return this.controls.filter((control) => control.name === name)[0];
  }
}

/** Register <covary-KIND>. `setUp` makes the panels and returns the function that draws.
 * @param {string} kind @param {(ui: Explorer) => (state: State) => void} setUp */
export function define(kind, setUp) {
  if (customElements.get(`covary-${kind}`)) return;
  class Host extends HTMLElement {
    stop = () => {};

    connectedCallback() {
      if (!this.ui) {
        this.ui = new Explorer(this, kind);
        this.ui.draw = setUp(this.ui);
        this.ui.open(readAddress(this.ui.key));
      }
      const ui = this.ui;
      const refresh = () => ui.refresh();
      const follow = () => ui.follow();
      // A browser may blank the fields of a page that it brings back from its cache.
      const restore = (/** @type {PageTransitionEvent} */ event) => {
        if (event.persisted) setTimeout(() => ui.update());
      };
      const size = new ResizeObserver(() => {
        const stale = ui.panels.some(({ frame, width }) => ![0, width].includes(frame.clientWidth));
        if (stale) requestAnimationFrame(refresh);
      });
      const theme = new MutationObserver(refresh);
      const media = ["(prefers-color-scheme: dark)", "print"].map((query) => matchMedia(query));
      for (const { frame } of ui.panels) size.observe(frame);
      theme.observe(document.body, { attributeFilter: ["data-theme", "data-jp-theme-light"] });
      for (const query of media) query.addEventListener("change", refresh);
      addEventListener("popstate", follow);
      addEventListener("pageshow", restore);
      this.stop = () => {
        removeEventListener("popstate", follow);
        removeEventListener("pageshow", restore);
        size.disconnect();
        theme.disconnect();
        for (const query of media) query.removeEventListener("change", refresh);
      };
      refresh();
    }

    disconnectedCallback() {
      this.stop();
    }
  }
  customElements.define(`covary-${kind}`, Host);
}
