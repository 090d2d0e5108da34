// The code switch, and small repairs for keyboards, screen readers and printers.

document.querySelector(".sidebar-drawer")?.setAttribute("aria-label", "Contents of the book");
document.querySelector(".toc-drawer")?.setAttribute("aria-label", "Contents of this page");
for (const part of document.querySelectorAll(".caption[role=heading]")) {
  part.setAttribute("aria-level", "2");
}

// Whatever scrolls sideways must be reachable without a mouse.
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});
document.fonts.ready.then(() => {
  const wide = "pre, .katex-display, .table-wrapper, .covary-table";
  document.querySelectorAll(wide).forEach((element) => scrollers.observe(element));
});

// A lazy figure that was never scrolled to would print as a gap.
addEventListener("beforeprint", () => {
  for (const image of document.images) image.loading = "eager";
});

// The code switch is remembered, and agrees with other tabs and with pages reached by Back.
const showCode = document.querySelector("#show-code");
if (showCode instanceof HTMLInputElement) {
  /** Show or hide the code, and keep the paragraph being read where it is. @param {boolean} on */
  const setCode = (on) => {
    const blocks = document.querySelectorAll("article section > :is(p, h1, h2, h3, ul, ol)");
    const top = (/** @type {Element} */ block) => block.getBoundingClientRect().top;
    const distance = (/** @type {Element} */ block) => Math.abs(top(block) - innerHeight / 4);
    showCode.checked = !on;
    const anchor = [...blocks].reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const before = top(anchor);
    showCode.checked = on;
    scrollBy({ top: top(anchor) - before, behavior: "instant" });
  };
  showCode.addEventListener("change", () => {
    setCode(showCode.checked);
    localStorage.setItem("code", showCode.checked ? "shown" : "hidden");
  });
  for (const event of ["pageshow", "storage"]) {
    addEventListener(event, () => {
      const on = localStorage.getItem("code") === "shown";
      if (on !== showCode.checked) setCode(on);
    });
  }
}
