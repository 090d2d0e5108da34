// Starts a workbench page, or says why it can only show its worked example.
// This is no module, since a browser refuses those from a file.

{
  const bench = /** @type {HTMLElement} */ (document.querySelector(".workbench"));
  const cause =
    location.protocol === "file:"
      ? "A browser will not start Python from a file, so your own question needs the book served."
      : typeof WebAssembly === "undefined"
        ? "Your own question needs WebAssembly, which this browser lacks or has switched off. " +
          "Open this page in another browser, or serve your own copy of the book."
        : "";

  if (cause) {
    bench.classList.add("offline");
    bench.querySelector("[data-cause]")?.replaceChildren(cause);
    for (const control of bench.querySelectorAll(":is(input, textarea, select, button)")) {
      control.toggleAttribute("disabled", !control.hasAttribute("data-copy"));
    }
  } else {
    // A button that is pressed before the page's script has come is pressed again when it has.
    /** @type {HTMLButtonElement | null | undefined} */ let early;
    const keep = (/** @type {Event} */ event) => {
      const button = /** @type {Element} */ (event.target).closest("button");
      if (button) event.preventDefault();
      early = button ?? early;
    };
    bench.addEventListener("click", keep);
    import(`./${bench.dataset.page}.js`).then(() => {
      bench.removeEventListener("click", keep);
      early?.click();
    });
  }

  bench.addEventListener("click", async ({ target }) => {
    const button = /** @type {Element} */ (target).closest("[data-copy]");
    const code = button?.parentElement?.querySelector("pre");
    if (!button || !code) return;
    getSelection()?.selectAllChildren(code);
    if (!navigator.clipboard) return; // not over plain HTTP, where the selection must do
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });

  // Whatever scrolls sideways must be reachable without a mouse.
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  const watch = () => {
    sizes.disconnect();
    for (const wide of bench.querySelectorAll("pre, .covary-table, .workbench-wide")) {
      sizes.observe(wide);
    }
  };
  new MutationObserver(watch).observe(bench, { childList: true, subtree: true });
  document.fonts.ready.then(watch);
}
