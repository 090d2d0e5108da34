// One canvas with axes, and its curves and marks, in the data's coordinates.
import { add, typeset } from "./dom.js";
import { clamp, format, linspace, turned, upTo } from "./maths.js";

/** @typedef {{colours: Record<string, string>, maps: Record<string, number[][]>}} Look */
/** @typedef {{dash?: boolean, width?: number, alpha?: number, label?: string}} Stroke */
/** A panel with `pixels`, an image's height and width, has no axes. One with `cells` has names
 * on its axes. These two, and any that is `small`, share a row even on a phone. There a
 * `flat` square gives up its shape to save height, and a `tall` plot keeps its height.
 * @typedef {{x?: string, y?: string, log?: boolean, square?: boolean, small?: boolean,
 *   flat?: boolean, tall?: boolean, cells?: boolean, pixels?: number[]}} Layout */

/** The greatest height of a plot, and of a square or an image, by how the page lays them out. */
const TALLEST = { beside: [230, 290], stacked: [135, 215] };
/** A stage narrower than this holds one plot to a row. */
const NARROW = 450;

/** Round values for an axis, with no more than `most` steps between its ends.
 * @param {number[]} range @param {boolean} log @param {number} most */
function ticks(range, log, most) {
  const [low, high] = range.map((end) => (log ? Math.log10(end) : end)).sort((a, b) => a - b);
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const round = [1, 2, 5, 10].map((m) => m * power).find((s) => (high - low) / s <= most) ?? power;
  const step = log ? Math.ceil(round) : round;
  const first = Math.ceil(low / step - 1e-9);
  const values = upTo(Math.floor(high / step + 1e-9) - first + 1).map((i) => (first + i) * step);
  return log ? values.map((value) => 10 ** value) : values;
}

export class Panel {
  /** @param {Element} parent @param {string} title @param {Layout} layout @param {Look} look */
  constructor(parent, title, layout, look) {
    const small = layout.small || layout.cells || layout.pixels;
    this.stage = parent;
    this.box = add(parent, "div", { className: `cx-panel${small ? " cx-small" : ""}` });
    const ariaLabel = typeset(add(this.box, "div", { className: "cx-title" }), title).textContent;
    this.frame = add(this.box, "div", { className: "cx-frame" });
    this.canvas = add(this.frame, "canvas", { role: "img", ariaLabel });
    this.legend = add(this.box, "div", { className: "cx-key" });
    /** The legend of the drawing in hand. */
    this.key = document.createElement("div");
    // This hint keeps the canvas off the graphics card, which is quicker for small drawings.
    const pen = this.canvas.getContext("2d", { willReadFrequently: true });
    this.pen = /** @type {CanvasRenderingContext2D} */ (pen);
    this.layout = layout;
    this.look = look;
    this.area = { left: 0, top: 0, width: 1, height: 1 };
    this.xs = [0, 1];
    this.ys = [0, 1];
    this.margin = 0;
    this.width = 0;
    this.height = 0;
  }

  /** Fit the canvas to its box, with one canvas pixel to a pixel of the screen. */
  resize() {
    // JupyterLab hides the page for a moment when its theme changes. The last size still holds.
    if (this.width && !this.frame.clientWidth) return;
    const { x, y, pixels, square, cells, tall, flat } = this.layout;
    const [names, below] = [(cells ? 22 : square && y ? 34 : 46) + (y ? 14 : 0), x ? 38 : 22];
    const [left, right, top, bottom] = pixels ? [0, 0, 0, 0] : [names, cells ? 0 : 12, 8, below];
    const stacked = this.stage.clientWidth < NARROW;
    const shape = pixels ?? ((square && !(flat && stacked)) || cells ? [1, 1] : undefined);
    const [plot, large] = TALLEST[stacked ? "stacked" : "beside"];
    const side = cells && stacked ? plot : large;
    this.width = this.frame.clientWidth || NARROW;
    const room = this.width - left - right;
    const width = shape ? Math.min(room, (side * shape[1]) / shape[0]) : room;
    const height = shape
      ? (width * shape[0]) / shape[1]
      : Math.min(0.75 * width, tall ? side : plot);
    this.margin = left;
    this.area = { left: left + (room - width) / 2, top, width, height };
    this.height = top + height + bottom;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  /** From data to canvas coordinates. @param {number[]} point */
  place(point) {
    const [u, v] = [this.xs, this.ys].map(([a, b], i) =>
      this.layout.log
        ? Math.log(Math.max(point[i], 1e-300) / a) / Math.log(b / a)
        : (point[i] - a) / (b - a),
    );
    if (Number.isNaN(u + v)) throw new RangeError(`Cannot draw the point ${point}.`);
    const { left, top, width, height } = this.area;
    return [left + clamp(u, -50, 50) * width, top + (1 - clamp(v, -50, 50)) * height];
  }

  /** Where a pointer is, in canvas coordinates. @param {MouseEvent} event */
  spot(event) {
    const box = this.canvas.getBoundingClientRect();
    const scale = this.width / box.width; // a slide show may magnify the page
    return [(event.x - box.left) * scale, (event.y - box.top) * scale];
  }

  /** How far across and up the axes a spot is, from 0 to 1. @param {number[]} spot */
  shares([x, y]) {
    const { left, top, width, height } = this.area;
    return [(x - left) / width, 1 - (y - top) / height];
  }

  /** Whether a spot is within the axes. @param {number[]} spot */
  holds(spot) {
    return this.shares(spot).every((share) => share >= 0 && share <= 1);
  }

  /** From canvas to data coordinates, on linear axes. @param {number[]} spot */
  locate(spot) {
    const [u, v] = this.shares(spot).map((share) => clamp(share, 0, 1));
    return [this.xs[0] + u * (this.xs[1] - this.xs[0]), this.ys[0] + v * (this.ys[1] - this.ys[0])];
  }

  /** Wipe the panel and draw its axes. A list of names labels the cells of a matrix.
   * @param {number[]} xs left and right @param {number[]} ys bottom and top
   * @param {string[][]} [names] */
  clear(xs, ys, names = []) {
    const { pen, area, layout } = this;
    [this.xs, this.ys] = [xs, ys];
    pen.restore();
    pen.clearRect(0, 0, this.width, this.height);
    this.key.replaceChildren();
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.fillStyle = this.look.colours.ink;
    (layout.pixels ? [] : [xs, ys]).forEach((range, axis) => {
      const most = Math.min(5.5, [area.width / 21, area.height / 20][axis]);
      const marks = names[axis]?.map((_, i) => i + 0.5) ?? ticks(range, !!layout.log, most);
      pen.textAlign = axis ? "right" : "center";
      marks.forEach((mark, i) => {
        const ends = [0, 1].map((end) => (axis ? [xs[end], mark] : [mark, ys[end]]));
        if (!names[axis]) this.line(ends, "grey", { width: 1, alpha: 0.25 });
        const [x, y] = this.place(ends[0]);
        pen.fillText(names[axis]?.[i] ?? format(mark), x - 5 * axis, y + 11 * (1 - axis));
      });
    });
    pen.textAlign = "center";
    pen.fillText(layout.x ?? "", area.left + area.width / 2, this.height - 8);
    pen.rotate(-Math.PI / 2);
    pen.fillText(layout.y ?? "", -area.top - area.height / 2, area.left - this.margin + 7);
    pen.rotate(Math.PI / 2);
    pen.save();
    pen.beginPath();
    pen.rect(area.left, area.top - 2, area.width, area.height + 4);
    pen.clip();
    return this;
  }

  /** @param {number[][]} points @param {(pen: CanvasRenderingContext2D) => void} paint */
  trace(points, paint, alpha = 1) {
    this.pen.save();
    this.pen.globalAlpha = alpha;
    this.pen.beginPath();
    for (const [x, y] of points.map((point) => this.place(point))) this.pen.lineTo(x, y);
    paint(this.pen);
    this.pen.restore();
  }

  /** @param {number[][]} points @param {string} colour @param {Stroke} stroke */
  line(points, colour, { dash = false, width = 2, alpha = 1, label } = {}) {
    const strokeStyle = this.look.colours[colour];
    /** @param {CanvasRenderingContext2D} pen */
    const paint = (pen) => {
      Object.assign(pen, { strokeStyle, lineWidth: width, lineJoin: "round" });
      pen.setLineDash(dash ? [6, 5] : []);
      pen.stroke();
    };
    this.trace(points, paint, alpha);
    if (label) this.explain(label, colour, `${Math.min(width, 5)}px ${dash ? "dashed" : "solid"}`);
  }

  /** Add an entry to the legend. @param {string} label @param {string} colour */
  explain(label, colour, border = "5px dotted") {
    const entry = add(this.key, "span");
    add(entry, "i").style.borderTop = `${border} ${this.look.colours[colour]}`;
    typeset(entry, label);
  }

  /** A function across the whole x axis.
   * @param {(x: number) => number} f @param {string} colour @param {Stroke} [stroke] */
  curve(f, colour, stroke) {
    const [a, b] = this.xs;
    const xs = linspace(0, 1, 201).map((t) =>
      this.layout.log ? a * (b / a) ** t : a + t * (b - a),
    );
    this.line(
      xs.map((x) => [x, f(x)]),
      colour,
      stroke,
    );
  }

  /** @param {number[][]} points @param {string} colour */
  fill(points, colour, alpha = 0.2) {
    this.trace(
      points,
      (pen) => Object.assign(pen, { fillStyle: this.look.colours[colour] }).fill(),
      alpha,
    );
  }

  /** @param {number[][]} points @param {string} colour */
  dots(points, colour, radius = 3.5, alpha = 1) {
    Object.assign(this.pen, { fillStyle: this.look.colours[colour], globalAlpha: alpha });
    for (const [x, y] of points.map((point) => this.place(point))) {
      this.pen.beginPath();
      this.pen.arc(x, y, radius, 0, 2 * Math.PI);
      this.pen.fill();
    }
    this.pen.globalAlpha = 1;
  }

  /** On square axes. @param {number[]} from @param {number[]} to @param {string} colour */
  arrow(from, to, colour) {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const size = Math.min(0.5, (this.xs[1] - this.xs[0]) / 30 / (Math.hypot(dx, dy) || 1));
    const barbs = [0.5, -0.5].map((s) => [
      to[0] - size * (dx + s * dy),
      to[1] - size * (dy - s * dx),
    ]);
    this.line([from, to], colour);
    this.fill([to, ...barbs], colour, 1);
  }

  /** A pair of numbered axes through the origin, turned anticlockwise. @param {number} degrees */
  cross(degrees) {
    const reach = this.xs[1];
    [0, 90].forEach((quarter, m) => {
      const along = (/** @type {number} */ t, aside = 0) =>
        turned([t * reach, aside * reach], -degrees - quarter);
      this.line([along(-2), along(2)], "gaussian", { dash: true, width: 1.5 });
      this.text(m ? along(0.86, 0.22) : along(0.9, 0.12), `x${"₁₂"[m]}`);
    });
  }

  /** @param {number[]} point @param {string} text @param {string} colour a name or a CSS colour */
  text(point, text, colour = "ink") {
    const [x, y] = this.place(point);
    this.pen.fillStyle = this.look.colours[colour] ?? colour;
    this.pen.fillText(text, x, y);
  }
}
