import { cursor } from "./core/cursor.js";
import { define } from "./core/explorer.js";
import { picture } from "./core/images.js";
import { format, largest, mix, unpack } from "./core/maths.js";

define("pixel-covariance", (ui) => {
  const [W, [mean]] = [ui.data.W, ui.data.mean].map(unpack);
  const noise = ui.data.logNoise && unpack(ui.data.logNoise)[0].map(Math.exp);
  const flat = mean.every((value) => value === mean[0]);
  const face = ui.panel(flat ? "Shared variance" : "The mean", { pixels: ui.data.shape });
  const map = ui.panel("Pixel's covariances", { pixels: ui.data.shape });
  cursor(ui, [face, map], "Pixel", "pixel");
  for (const { frame } of [face, map]) frame.style.touchAction = "none";
  const shared = mean.map((_, d) => W.reduce((total, column) => total + column[d] ** 2, 0));

  return ({ pixel }) => {
    const [column, row] = pixel.map(Math.round);
    const d = row * ui.data.shape[1] + column;
    const loadings = W.map((image) => image[d]);
    if (flat) picture(face, shared, "positive", { top: largest(shared) || 1 });
    else picture(face, mean, "grey", ui.data.greys);
    const covariances = mix(Array(mean.length).fill(0), W, loadings);
    picture(map, covariances, "signed", { top: largest(covariances) || 1 });
    // As text, since in small units these are truly tiny.
    ui.say({
      "shared variance": format(shared[d]),
      ...(noise && { uniqueness: format(noise[d]) }),
    });
  };
});
