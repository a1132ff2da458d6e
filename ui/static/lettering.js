// Finds room for the labels of one panel, so that none is cut by its edge or lies on another.
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const SIZE = 14; // pixels, as `.bl-marks text` in style.css
const LINE = 17;

// Measured on a canvas, which needs no layout of the page.
export function widthOf(words, size) {
  ruler.font = '600 14px "Source Sans", sans-serif';
  return (1.03 * size * ruler.measureText(words).width) / 14;
}

export class Lettering {
  taken = [];

  constructor({ width, height }, zoom) {
    Object.assign(this, { width, height, zoom });
  }

  // Where the words start, or nothing if there is no room. `position` is plotly's `textposition`.
  place(words, x, y, position) {
    const line = LINE * this.zoom;
    if (!(x >= 0 && x <= this.width && y >= -line && y <= this.height + line)) return null;
    const width = widthOf(words, SIZE * this.zoom) + 6;
    const share = position.endsWith("right") ? 0 : position.endsWith("left") ? 1 : 0.5;
    const left = Math.max(0, Math.min(x - share * width, this.width - width));
    const wanted = position.startsWith("bottom") ? y + 3 : y - line / 2;
    // A name in the middle of a region cannot move, since it would then name another.
    const moves = position === "middle center" ? [0] : [0, 0.25, 0.5, 1, 1.5, 2, 3].flatMap((by) => [by, -by]);
    const tops = moves.map((by) => Math.max(0, Math.min(wanted + by * line, this.height - line)));
    const clear = (top) => (other) =>
      Math.abs(other.top - top) >= line - 0.01 || other.left >= left + width || left >= other.left + other.width;
    const top = tops.find((top) => this.taken.every(clear(top)));
    if (top === undefined) return null;
    this.taken.push({ left, top, width });
    return { x: left + 3, y: top + 0.78 * line };
  }
}
