// A ring that follows the mouse across a map, and goes back when the mouse leaves.
import { pointerOf } from "./pointer.js";
import { anywhere, handle, moved } from "./rings.js";

/** A click pins it, as do a drag, a key and a link. A click on the pinned cell lets it go.
 * @param {import("./explorer.js").Explorer} ui
 * @param {import("./panel.js").Panel[]} panels which show the same cells
 * @param {string} label @param {string} name */
export function cursor(ui, panels, label, name) {
  let [chosen, pinned] = [ui.state[name], false];
  ui.settle = (state) => {
    chosen = state[name];
    pinned = String(chosen) !== String(ui.control(name).value);
  };
  ui.link = (state, changed) => {
    if (changed === name) [chosen, pinned] = [state[name], true];
  };

  /** @param {number[]} point */
  function visit(point) {
    if (String(point) === String(ui.state[name])) return;
    ui.state[name] = point;
    ui.update();
  }
  /** @param {number[]} point */
  function toggle(point) {
    pinned = !pinned || String(point) !== String(chosen);
    ui.state[name] = chosen = point;
    ui.update();
  }
  for (const panel of panels) {
    const ring = handle(ui, panel, label, name);
    ring.onclick = (event) => event.detail === 0 && toggle(ui.state[name]); // by key
    ui.followers.push(() => {
      ring.classList.toggle("cx-loose", !pinned);
      ring.ariaPressed = String(pinned);
    });
    const under = (/** @type {number[]} */ spot) => moved(ui, name, panel.locate(spot));
    anywhere(panel, (point) => ui.set(name, moved(ui, name, point)));
    pointerOf(panel).tap = (spot) => toggle(under(spot));
    pointerOf(panel).hover = (spot) => {
      visit(spot && !pinned ? under(spot) : chosen);
      if (!spot) ui.save();
    };
  }
}
