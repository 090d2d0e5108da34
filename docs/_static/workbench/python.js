// The library, running in a worker.
//
//   const python = new Python("table");           // loads covary.workbench.table
//   const answer = await python.call("read", { text });   // and calls its read(text=text)
//
// Progress, Stop and errors appear in the page's element of class workbench-status.

import { Status } from "./status.js";

const LIMIT = 60; // seconds for one call, not counting the loading

/** @typedef {{message: import("./worker.js").Call, resolve: (result?: any) => void}} Job */

export class Python {
  /** @type {Worker | undefined} */ #worker;
  /** @type {Job | undefined} */ #running;
  /** @type {Job | undefined} */ #waiting;
  #ready = false;
  #timer = 0;
  #status = new Status(() => this.#stop("Stopped."));
  #idle = "Ready. Python runs in this page, and sends nothing anywhere.";
  #settings;

  /** @param {string} page The module in covary.workbench. */
  constructor(page) {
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
    const { files = [], plain = [] } = Object.groupBy(Object.entries(keywords), ([, value]) =>
      value instanceof Uint8Array ? "files" : "plain",
    );
    const json = JSON.stringify(Object.fromEntries(plain));
    const message = { name, json, files: /** @type {{}} */ (Object.fromEntries(files)) };
    this.cancel();
    if (!this.#worker) this.#start();
    this.#status.show("working", this.#ready ? "Working…" : "Loading Python…");
    return new Promise((resolve) => {
      this.#waiting = { message, resolve };
      this.#next();
    });
  }

  /** Drop the answer to every call so far, and clear the last error. */
  cancel() {
    this.#running?.resolve();
    this.#waiting?.resolve();
    this.#waiting = undefined;
    this.#status.fail("");
  }

  /** @param {string} message What is wrong with the reader's input. */
  fail(message) {
    this.cancel();
    this.#status.fail(message);
  }

  /** @param {string} text For the status line, now or once the work is done. */
  say(text) {
    this.#idle = text;
    if (this.#status.box.dataset.state === "idle") this.#status.show("idle", text);
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#worker === worker && this.#receive(data);
    worker.onerror = ({ message }) => this.#receive({ crash: message ?? "no worker" });
    worker.postMessage(this.#settings);
    this.#worker = worker;
  }

  #end() {
    this.cancel();
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#worker = this.#running = undefined;
    this.#ready = false;
  }

  /**
   * Nothing but ending its worker interrupts Python, so a fresh one starts at once.
   * @param {string} why
   */
  #stop(why) {
    if (this.#running) {
      this.#end();
      this.#start();
    } else this.cancel();
    this.#idle = why;
    this.#status.show("idle", why);
  }

  #next() {
    if (!this.#ready || this.#running) return;
    if (!this.#waiting) return this.#status.show("idle", this.#idle);
    [this.#running, this.#waiting] = [this.#waiting, undefined];
    this.#status.show("working", "Working…");
    this.#worker?.postMessage(this.#running.message);
    this.#timer = setTimeout(() => this.#stop(`Stopped at the limit of ${LIMIT} s.`), 1e3 * LIMIT);
  }

  /** @param {Record<string, any>} reply */
  #receive(reply) {
    if ("loading" in reply) {
      if (this.#status.box.dataset.state === "idle") return; // after Stop
      this.#status.show(this.#waiting ? "working" : "loading", `${reply.loading}…`, reply.fraction);
    } else if ("progress" in reply) {
      this.#status.show("working", `${reply.progress}…`);
    } else if ("crash" in reply) {
      const what = this.#ready ? "Python failed on this input" : "Python could not be loaded";
      this.#end();
      this.#status.show("idle", "");
      this.#status.fail(`${what} (${reply.crash}). Your next question starts it afresh.`);
    } else {
      clearTimeout(this.#timer);
      if (this.#running) this.#idle = "error" in reply ? "" : "Done.";
      if (!this.#waiting && "error" in reply) this.#status.fail(reply.error);
      this.#running?.resolve(reply.result);
      this.#running = undefined;
      this.#ready = true;
      this.#next();
    }
  }
}
