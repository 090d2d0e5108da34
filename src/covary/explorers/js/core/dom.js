/** Make an element at the end of `parent`. Text is only ever set as text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]} */
export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Move the children of `draft` into `parent`. One that has not changed stays, and so is
 * neither laid out nor read aloud again. @param {Element} parent @param {Element} draft */
export function renew(parent, draft) {
  const [old, fresh] = [[...parent.children], [...draft.children]];
  fresh.forEach((child, i) => {
    if (i >= old.length) parent.append(child);
    else if (!child.isEqualNode(old[i])) old[i].replaceWith(child);
  });
  for (const child of old.slice(fresh.length)) child.remove();
}

/** Add the book's own words to `parent`, in which ^(…) or ^word is raised, _{…} is lowered, and
 * {colour …} has one of the book's colours. A reader's names never pass through here.
 * @template {Element} Parent @param {Parent} parent @param {string} text */
export function typeset(parent, text) {
  const mark = /\^\(((?:[^()]|\([^()]*\))*)\)|\^([\p{L}\d_.]+)|_\{(.+?)\}|\{(\w+) (.+?)\}/gu;
  let done = 0;
  for (const found of text.matchAll(mark)) {
    const [whole, bracketed, word, lowered, colour, coloured] = found;
    parent.append(text.slice(done, found.index));
    if (colour)
      tint(add(parent, "span", { className: "cx-symbol", textContent: coloured }), colour);
    else add(parent, lowered ? "sub" : "sup", { textContent: lowered ?? bracketed ?? word });
    done = found.index + whole.length;
  }
  parent.append(text.slice(done));
  return parent;
}

/** Give the symbols and sliders in an element one of the book's colours, whatever the theme.
 * @param {HTMLElement} element @param {string} colour */
export const tint = (element, colour) =>
  element.style.setProperty("--cx-tint", `var(--cx-${colour})`);
