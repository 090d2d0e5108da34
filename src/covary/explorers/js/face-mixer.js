import { define } from "./core/explorer.js";
import { picture } from "./core/images.js";
import { largest, mix, sum, unpack } from "./core/maths.js";

define("face-mixer", (ui) => {
  const [W, [mean]] = [ui.data.W, ui.data.mean].map(unpack);
  const photos = ui.data.photos ? unpack(ui.data.photos) : [];
  const [start, mixed, change] = [
    photos.length ? "Start" : "The mean μ",
    "{imq W}{gaussian x} + μ",
    "Column of {imq W}",
  ].map((title) => ui.panel(title, { pixels: ui.data.shape }));
  const top = largest(W.map(largest)) || 1;
  const picked = (/** @type {string} */ name) => Number(name.replace("photo", ""));
  ui.link = (state, changed) => {
    if (changed.startsWith("x")) state.column = changed.slice(1);
    if (changed === "start")
      W.forEach((_, m) => (state[`x${m}`] = ui.data.codes[picked(state.start)]?.[m] ?? 0));
  };

  return (state) => {
    const code = W.map((_, m) => state[`x${m}`]);
    const face = mix(mean, W, code);
    picture(start, photos[picked(state.start)] ?? mean, "grey", ui.data.greys);
    picture(mixed, face, "grey", ui.data.greys);
    picture(change, W[state.column], "signed", { top });
    ui.say({ "mean brightness": sum(face) / face.length });
  };
});
