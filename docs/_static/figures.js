// A figure opens large. Without this script its link opens the image's own file.

/** @param {HTMLImageElement} shown */
function enlarge(shown) {
  const dialog = Object.assign(document.createElement("dialog"), {
    className: "enlarged",
    ariaLabel: "The figure, enlarged",
    innerHTML: '<button type="button">Close</button><div tabindex="0" autofocus></div>',
  });
  // As large as fits, and never so little larger that it was not worth the tap.
  const fits = Math.min(innerWidth - 48, ((innerHeight - 88) * shown.width) / shown.height);
  const least = shown.width * (shown.width < 500 ? 1.8 : 1.3);
  const image = Object.assign(new Image(), { src: shown.currentSrc || shown.src, alt: shown.alt });
  image.style.width = `${Math.max(fits, least)}px`;
  dialog.lastElementChild?.append(image);
  dialog.addEventListener("click", () => dialog.close());
  // Sphinx's own shortcuts would swallow Escape.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

for (const link of document.querySelectorAll("a.plot")) {
  link.setAttribute("aria-haspopup", "dialog");
  /** @type {HTMLElement} */ (link).addEventListener("click", (event) => {
    const shown = [...link.querySelectorAll("img")].find((image) => image.offsetWidth);
    if (!shown || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    enlarge(shown);
  });
}
