// The library, running in a worker.
//
//   const python = new Python("table", 300); // loads covary.workbench.table
//   const answer = await python.call("read", { text }); // calls its read(text=text)
//
// Progress, Stop and errors appear in the page's element of class workbench-status.

import { Status } from "./status.js";

const PATIENCE = 3; // seconds for a call that nobody wants: about the cost of a fresh worker

/** @typedef {{message: import("./worker.js").Call, resolve: (result?: any) => void}} Job */

export class Python {
  /** @type {Worker | undefined} */ #worker;
  /** @type {Job | undefined} The call whose answer is wanted. */ #wanted;
  /** @type {Job | undefined} The call that the worker is busy with. */ #running;
  #ready = false;
  #timer = 0;
  #status = new Status(() => this.#stop("Stopped."));
  #settings;
  #limit;

  /**
   * @param {string} page The module in covary.workbench.
   * @param {number} limit Seconds for one call, not counting the loading.
   */
  constructor(page, limit) {
    this.#limit = limit;
    const wheel = document.querySelector(".workbench")?.getAttribute("data-wheel") ?? "";
    this.#settings = { page, wheel: new URL(wheel, location.href).href };
    this.#start();
    this.#status.show("loading", "Loading Python…", 0);
  }

  /**
   * Call one of the module's functions. Stop replaces the worker, so no call may rely on another.
   *
   * @param {string} name
   * @param {Record<string, unknown>} [keywords] JSON's types, or a Uint8Array for bytes.
   * @returns {Promise<any>} The result; or undefined after an error, Stop or a newer call.
   */
  call(name, keywords = {}) {
    const entries = Object.entries(keywords);
    const bytes = entries.filter(([, value]) => value instanceof Uint8Array);
    const json = JSON.stringify(Object.fromEntries(entries.filter((e) => !bytes.includes(e))));
    const message = { name, json, files: /** @type {{}} */ (Object.fromEntries(bytes)) };
    this.#drop();
    if (!this.#worker) this.#start();
    this.#status.show("working", this.#ready ? "Working…" : "Loading Python…");
    return new Promise((resolve) => {
      this.#wanted = { message, resolve };
      this.#next();
    });
  }

  /** Drop the answer that is on its way, and clear the last error. */
  cancel() {
    this.#drop();
    this.#status.show("idle", "");
  }

  /** @param {string} message What is wrong with the reader's input. */
  fail(message) {
    this.cancel();
    this.#status.fail(message);
  }

  /** @param {string} text For the status line, unless that is showing work. */
  say(text) {
    if (!this.#wanted) this.#status.show("idle", text);
  }

  #drop() {
    if (this.#wanted && this.#wanted === this.#running) {
      this.#after(PATIENCE, () => this.#start());
    }
    this.#wanted?.resolve();
    this.#wanted = undefined;
    this.#status.fail("");
  }

  /** @param {number} seconds @param {() => void} action */
  #after(seconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, 1000 * seconds);
  }

  #end() {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#worker = this.#running = undefined;
    this.#ready = false;
  }

  /** A fresh worker. Nothing but ending the last one interrupts its Python. */
  #start() {
    this.#end();
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#worker === worker && this.#receive(data);
    worker.onerror = ({ message }) => this.#receive({ crash: message ?? "no worker started" });
    worker.postMessage(this.#settings);
    this.#worker = worker;
  }

  /** @param {string} why */
  #stop(why) {
    if (this.#running) this.#start();
    this.cancel();
    this.say(why);
  }

  #next() {
    if (!this.#ready || this.#running || !this.#wanted) return;
    this.#running = this.#wanted;
    this.#status.show("working", "Working…");
    this.#worker?.postMessage(this.#running.message);
    this.#after(this.#limit, () =>
      this.#stop(`Stopped at the time limit of ${this.#limit} seconds.`),
    );
  }

  /** @param {Record<string, any>} reply */
  #receive(reply) {
    const { state } = this.#status;
    const mine = this.#wanted === this.#running ? this.#wanted : undefined;
    if ("loading" in reply) {
      if (state !== "idle") this.#status.show(state, `${reply.loading}…`, reply.fraction);
    } else if ("ready" in reply) {
      this.#ready = true;
      if (state === "loading") this.say("Ready. What you type stays in this page.");
    } else if ("progress" in reply) {
      if (mine) this.#status.show("working", `${reply.progress}…`);
    } else if ("crash" in reply) {
      const what = this.#ready ? "Python failed on this input" : "Python could not be loaded";
      if (this.#running && !mine) return this.#start();
      this.#end();
      this.fail(`${what} (${reply.crash}). Your next question starts it afresh.`);
    } else {
      clearTimeout(this.#timer);
      this.#running = undefined;
      if (mine) {
        this.#wanted = undefined;
        this.say(reply.error ? "" : "Done.");
        this.#status.fail(reply.error ?? "");
        mine.resolve(reply.result);
      }
    }
    this.#next();
  }
}
