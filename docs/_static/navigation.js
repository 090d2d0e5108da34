// The theme's two side menus: usable by keyboard, and open at the reader's place.

/**
 * On a narrow screen a menu is a drawer, which a hidden checkbox slides in. Give it real
 * buttons, and keep Tab out of whatever cannot be seen.
 * @param {string} kind The first part of the class of its buttons.
 * @param {string} selector
 * @param {string} name
 */
function operateDrawer(kind, selector, name) {
  const labels = [...document.querySelectorAll(`label.${kind}-overlay-icon`)];
  const checkbox = document.getElementById(labels[0]?.getAttribute("for") ?? "");
  const drawer = document.querySelector(selector);
  if (!(checkbox instanceof HTMLInputElement && drawer instanceof HTMLElement)) return;

  const buttons = labels.map((label) => {
    const button = document.createElement("button");
    Object.assign(button, { className: label.className, ariaLabel: name });
    button.append(...label.children);
    button.addEventListener("click", () => slide(!checkbox.checked));
    label.replaceWith(button);
    return button;
  });
  const shownButton = () => buttons.find((button) => button.offsetParent);

  const update = () => {
    if (!shownButton()) checkbox.checked = false;
    drawer.inert = Boolean(shownButton()) && !checkbox.checked;
    for (const button of buttons) button.ariaExpanded = String(checkbox.checked);
  };
  /** @param {boolean} open */
  const slide = (open) => {
    checkbox.checked = open;
    update();
    const links = [...drawer.querySelectorAll("li a")].filter(
      (link) => link.getClientRects().length,
    );
    const first = drawer.querySelector(".current-page > a") ?? links[0];
    const next = open ? first : shownButton();
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  };
  const close = () => {
    checkbox.checked = false;
    update();
  };

  checkbox.addEventListener("change", update);
  addEventListener("resize", update);
  addEventListener("pageshow", close); // Back would bring the page back with its drawer open
  drawer.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) close();
  });
  drawer.addEventListener("focusout", ({ relatedTarget: next }) => {
    const left = next instanceof HTMLElement && !drawer.contains(next);
    if (left && next !== shownButton()) close();
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && checkbox.checked) slide(false);
  });
  update();
}

operateDrawer("nav", ".sidebar-drawer", "Contents of the book");
operateDrawer("toc", ".toc-drawer", "Contents of this page");

// scrollIntoView would move the page as well, and the place where Tab starts.
const sidebar = document.querySelector(".sidebar-scroll");
const currentPage = sidebar?.querySelector(".current-page > a");
if (sidebar && currentPage) {
  const [list, link] = [sidebar.getBoundingClientRect(), currentPage.getBoundingClientRect()];
  if (link.bottom > list.bottom - 2 * link.height) {
    sidebar.scrollTop += link.top - (list.top + list.height / 2);
  }
}

// The menus name the Japanese page and its sections, which need Japanese glyphs and a voice.
for (const link of document.querySelectorAll("aside a, .related-pages .title")) {
  if (/\p{sc=Han}/u.test(link.textContent)) link.setAttribute("lang", "ja");
}
