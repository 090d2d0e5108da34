import { define } from "./core/explorer.js";
import { picture } from "./core/images.js";
import { clamp, dot, linspace, unpack, upTo, whitener } from "./core/maths.js";
import { apart, pointerOf } from "./core/pointer.js";
import { handle, moved } from "./core/rings.js";

define("fill-in", (ui) => {
  const { W, mean: packedMean, logNoise, photos: packedPhotos, cells, shape, greys } = ui.data;
  const [columns, [mean], photos] = [W, packedMean, packedPhotos].map(unpack);
  const psi = unpack(logNoise)[0].map(Math.exp);
  const rows = mean.map((_, d) => columns.map((column) => column[d]));
  const pixels = upTo(mean.length);
  const [[tall, wide], M] = [shape, columns.length];
  /** The column and row of the square of paint over a pixel. @param {number[]} pixel */
  const square = ([x, y]) => [Math.floor((x * cells) / wide), Math.floor((y * cells) / tall)];
  const cell = pixels.map((d) => dot(square([d % wide, Math.floor(d / wide)]), [1, cells]));
  const [shown, filled, unsure] = ["What the model sees", "Filled in", "Standard deviation"].map(
    (title) => ui.panel(title, { pixels: shape }),
  );

  /** The squares that the brush covers at a pixel. @param {number[]} pixel */
  function under(pixel) {
    const [x, y] = square(pixel);
    const near = (/** @type {number} */ at) => [-1, 0, 1].map((i) => clamp(at + i, 0, cells - 1));
    return near(y).flatMap((row) => near(x).map((column) => row * cells + column));
  }
  /** @param {number[][]} path pixels */
  function paint(path) {
    ui.state.brush = path.at(-1);
    ui.set("painted", [...new Set([...ui.state.painted, ...path.flatMap(under)])]);
  }
  /** Paint all the way between two spots, however few events a quick stroke sends.
   * @param {number[]} from @param {number[]} to */
  function stroke(from, to) {
    const spots = linspace(0, 1, 2 + Math.ceil(apart(from, to)))
      .map((t) => from.map((x, axis) => x + t * (to[axis] - x)))
      .filter((spot) => shown.holds(spot));
    if (spots.length) paint(spots.map((spot) => moved(ui, "brush", shown.locate(spot))));
  }
  handle(ui, shown, "Brush, where Enter paints", "brush").onclick = (event) =>
    event.detail === 0 && paint([ui.state.brush]); // by key
  const take = (/** @type {number[]} */ last) => (/** @type {number[]} */ spot) => {
    stroke(last, spot);
    last = spot;
  };
  // A drag paints, even from the ring.
  Object.assign(pointerOf(shown), { grips: [{ take }] }).tap = (spot) => stroke(spot, spot);
  shown.frame.style.touchAction = "none";
  ui.stage.classList.add("cx-painting");

  /** Lay paint over the pixels of one square. @param {number} index */
  function cover(index) {
    const edges = (/** @type {number} */ at, /** @type {number} */ side) =>
      [at, at + 1].map((k) => Math.ceil((k * side) / cells) - 0.5);
    const [[a, b], [c, d]] = [edges(index % cells, wide), edges(Math.floor(index / cells), tall)];
    const [[left, top], [right, bottom]] = [shown.place([a, c]), shown.place([b, d])].map((spot) =>
      spot.map((x) => Math.round(x * devicePixelRatio) / devicePixelRatio),
    );
    shown.pen.fillStyle = ui.look.colours.other;
    shown.pen.fillRect(left, top, right - left, bottom - top);
  }
  ui.button("Clear", () => ui.set("painted", []));

  return ({ photo, painted }) => {
    const [y, covered] = [photos[photo], new Set(painted)];
    const hidden = cell.map((c) => covered.has(c));
    // The E step, over the pixels that can be seen: G⁻¹ = I + WᵀΨ⁻¹W, and WᵀΨ⁻¹(y - μ).
    const precision = upTo(M).map((i) => upTo(M).map((j) => Number(i === j)));
    const evidence = Array(M).fill(0);
    rows.forEach((w, d) => {
      if (hidden[d]) return;
      for (let i = 0; i < M; i++) {
        const weight = w[i] / psi[d];
        const line = precision[i];
        evidence[i] += weight * (y[d] - mean[d]);
        for (let j = 0; j <= i; j++) line[j] += weight * w[j];
      }
    });
    const whiten = whitener(precision);
    const code = whiten(evidence);
    const [guess, sd] = [y.slice(), y.map(() => 0)];
    const errors = pixels
      .filter((d) => hidden[d])
      .map((d) => {
        const link = whiten(rows[d]);
        guess[d] = mean[d] + dot(link, code);
        sd[d] = Math.sqrt(dot(link, link) + psi[d]);
        return guess[d] - y[d];
      });
    picture(shown, y, "grey", greys);
    painted.forEach(cover);
    picture(filled, guess, "grey", greys);
    picture(unsure, sd, "positive", { top: (greys.top - greys.low) / 4 });
    const count = Math.max(errors.length, 1);
    ui.say({
      "pixels hidden": errors.length,
      "error (RMSE)": Math.sqrt(dot(errors, errors) / count),
      "error that the model expects": Math.sqrt(dot(sd, sd) / count),
    });
  };
});
