// The line under a form: what Python is doing, a Stop button, and what went wrong.

export class Status {
  /** @type {"loading" | "working" | "idle"} */ state = "loading";

  /** @param {() => void} stop */
  constructor(stop) {
    this.box = /** @type {HTMLElement} */ (document.querySelector(".workbench-status"));
    this.box.innerHTML = `
      <div class="workbench-row">
        <progress aria-label="Progress" hidden></progress>
        <span role="status"></span>
        <button type="button" hidden>Stop</button>
      </div>
      <div role="alert"></div>`;
    const [bar, line, button, alert] = this.box.querySelectorAll("progress, [role], button");
    this.bar = /** @type {HTMLProgressElement} */ (bar);
    this.button = /** @type {HTMLButtonElement} */ (button);
    this.line = line;
    this.alert = alert;
    this.button.addEventListener("click", stop);
  }

  /**
   * @param {Status["state"]} state
   * @param {string} text
   * @param {number} [fraction] How much is done, if that is known.
   */
  show(state, text, fraction) {
    this.box.dataset.state = this.state = state;
    this.line.textContent = text;
    this.bar.hidden = state === "idle";
    if (fraction === undefined) this.bar.removeAttribute("value");
    else this.bar.value = fraction;
    // The keyboard keeps its place when the button goes.
    if (state !== "working" && document.activeElement === this.button) {
      this.box.tabIndex = -1;
      this.box.focus();
    }
    this.button.hidden = state !== "working";
  }

  /** @param {string} message Shown as text. An empty one clears the last. */
  fail(message) {
    this.alert.textContent = message;
  }
}
