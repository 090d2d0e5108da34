"""Measuring the text of a figure as a browser draws it."""

# Matplotlib draws each line of text as outlines 100 units tall, after a comment that holds it.
_FAULTS = """([source, width]) => {
  document.body.innerHTML = source.slice(source.indexOf("<svg"));
  const svg = document.querySelector("svg");
  svg.style.cssText = `width: ${width}px; height: auto`;
  const frame = svg.getBoundingClientRect(), lines = [], faults = [];
  const comments = document.createTreeWalker(svg, NodeFilter.SHOW_COMMENT);
  while (comments.nextNode()) {
    const text = comments.currentNode.data.trim(), drawn = comments.currentNode.nextElementSibling;
    const { a, b } = drawn.getScreenCTM(), size = 100 * Math.hypot(a, b);
    const box = drawn.getBoundingClientRect();
    if (size < 11) faults.push(`${size.toFixed(1)} px: ${text}`);
    if (Math.max(frame.left - box.left, box.right - frame.right,
                 frame.top - box.top, box.bottom - frame.bottom) > 0.5) {
      faults.push(`clipped: ${text}`);
    }
    for (const other of lines) {
      const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (across > -1 && down > 1) faults.push(`overlap: ${other.text} and ${text}`);
    }
    lines.push({ text, box });
  }
  return [lines.length, faults];
}"""


def measure(page, file, width):
    """How many lines of text an SVG has; and those under 11 px, clipped or overlapping."""
    return page.evaluate(_FAULTS, [file.read_text("utf-8"), width])
