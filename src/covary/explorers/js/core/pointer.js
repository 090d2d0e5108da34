// What a mouse or a finger does on a panel: it drags the nearest thing, or else it taps.

/** @typedef {import("./panel.js").Panel} Panel */
/** Something that can be dragged. Positions are in the canvas's pixels.
 * @typedef {object} Grip
 * @property {(spot: number[]) => number} [distance] left out if it can be taken anywhere in the
 *   axes; a finger that starts upwards or downwards then scrolls the page instead
 * @property {(spot: number[]) => (spot: number[]) => void} take gives what each move does */

/** How near a pointer must be to take something, and how far it wanders during a tap. */
export const REACH = { mouse: 14, finger: 22 };
const SLIP = { mouse: 3, finger: 8 };

/** @param {PointerEvent} event */
const toolOf = (event) => (event.pointerType === "mouse" ? "mouse" : "finger");

/** @param {number[]} a @param {number[]} b */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The distance from a spot to the segment from a to b.
 * @param {number[]} spot @param {number[]} a @param {number[]} b */
export function offSegment(spot, a, b) {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const along = ((spot[0] - a[0]) * dx + (spot[1] - a[1]) * dy) / (dx ** 2 + dy ** 2 || 1);
  const t = Math.min(Math.max(along, 0), 1);
  return apart(spot, [a[0] + t * dx, a[1] + t * dy]);
}

export class Pointer {
  /** @type {Grip[]} */
  grips = [];
  /** A press and release in one place. @type {(spot: number[], reach: number) => void} */
  tap = () => {};
  /** A mouse moving with no button down; null once it is off the axes.
   * @type {(spot: number[] | null) => void} */
  hover = () => {};

  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    const { frame } = panel;
    /** @type {{id: number, spot: number[], grip?: Grip, move?: (spot: number[]) => void,
     *   travelled?: boolean} | undefined} */
    let press;
    frame.classList.add("cx-touchable");
    frame.onpointerdown = (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      const spot = panel.spot(event);
      press = { id: event.pointerId, spot, grip: this.gripAt(spot, REACH[toolOf(event)]) };
      frame.setPointerCapture(event.pointerId);
    };
    // A finger that has taken hold of something must not scroll the page.
    const hold = (/** @type {Event} */ event) => press?.grip?.distance && event.preventDefault();
    frame.addEventListener("touchstart", hold, { passive: false });
    frame.onpointermove = (event) => {
      const spot = panel.spot(event);
      if (press?.id === event.pointerId) {
        if (!press.travelled && apart(spot, press.spot) > SLIP[toolOf(event)]) {
          const [across, down] = spot.map((x, axis) => Math.abs(x - (press?.spot[axis] ?? x)));
          const free = event.pointerType === "touch" && frame.style.touchAction !== "none";
          const scrolling = free && !press.grip?.distance && down > across;
          press.travelled = true;
          press.move = scrolling ? undefined : press.grip?.take(press.spot);
        }
        press.move?.(spot);
      } else if (event.pointerType !== "touch" && !event.buttons) {
        frame.style.cursor = this.gripAt(spot, REACH.mouse)?.distance ? "grab" : "";
        this.hover(panel.holds(spot) ? spot : null);
      }
    };
    frame.onpointerup = (event) => {
      if (press?.id !== event.pointerId) return;
      if (!press.travelled && panel.holds(press.spot)) this.tap(press.spot, REACH[toolOf(event)]);
      press = undefined;
    };
    frame.onpointercancel = () => (press = undefined);
    frame.onpointerleave = () => this.hover(null);
  }

  /** @param {number[]} spot @param {number} reach */
  gripAt(spot, reach) {
    const anywhere = this.panel.holds(spot) ? reach : Infinity;
    const gaps = this.grips.map((grip) => grip.distance?.(spot) ?? anywhere);
    const least = Math.min(...gaps);
    return least <= reach ? this.grips[gaps.indexOf(least)] : undefined;
  }
}

/** @type {WeakMap<Panel, Pointer>} */
const pointers = new WeakMap();

/** A panel's pointer, which starts listening when it is first asked for. @param {Panel} panel */
export function pointerOf(panel) {
  if (!pointers.has(panel)) pointers.set(panel, new Pointer(panel));
  return /** @type {Pointer} */ (pointers.get(panel));
}
