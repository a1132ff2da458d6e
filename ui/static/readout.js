// The note beside the pointer. It only looks up what Python computed for the grid.
import { element } from "./dom.js";
import { bytes } from "./plotting.js";

const MOST_CLASSES = 6;

async function inflated(base64) {
  const stream = new Blob([bytes(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

// A value with the digits that one pixel of size `grain` deserves.
export function rounded(value, grain) {
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(grain)) + 1;
  return digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
}

function tickOf({ span: [low, high], count, levels }, value) {
  const at = Math.round(levels.length ? value : ((value - low) / (high - low)) * (count - 1));
  return at >= 0 && at < count ? at : NaN;
}

export class Readout {
  root = element("div", { className: "bl-readout", hidden: true });

  async show(grid, { place, pixel, row }) {
    const turn = (this.turn = {});
    grid.cells ??= Promise.all(grid.readings.map(({ cells }) => inflated(cells)));
    const buffers = await grid.cells;
    if (turn !== this.turn) return;
    const [across, up = { count: 1 }] = grid.axes;
    const ticks = grid.axes.map((axis, at) => tickOf(axis, place[at]));
    const cell = ticks[0] + (ticks[1] ?? 0) * across.count;
    if (Number.isNaN(cell)) return this.hide();

    const line = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const lines = buffers.length > 1 ? [line("th", "", ...grid.readings.map(({ title }) => title))] : [];
    const classes = grid.classes.map(({ label, colour }, code) => {
      const shares = buffers.map((buffer) => new Uint8Array(buffer)[code * across.count * up.count + cell]);
      const name = element("span", {}, element("i", { style: `background:${colour}` }), label);
      return { top: Math.max(...shares), node: line("td", name, ...shares.map((share) => `${share}%`)) };
    });
    const leading = classes.toSorted((one, other) => other.top - one.top).slice(0, MOST_CLASSES);
    lines.push(...classes.filter((one) => leading.includes(one)).map(({ node }) => node));
    if (!classes.length) {
      const values = buffers.map((buffer) => String(Number(new Float64Array(buffer)[cell].toPrecision(5))));
      lines.push(line("td", "prediction", ...values));
    }
    const where = grid.axes.map((axis, at) => element("p", {}, `${axis.title}: ${axis.levels[ticks[at]] ?? place[at]}`));
    const which = row ? [element("b", {}, row.label)] : [];
    this.root.replaceChildren(...which, ...where, element("table", {}, ...lines));
    this.root.hidden = false;
    this.follow(pixel);
  }

  follow([x, y]) {
    const { clientWidth, clientHeight } = this.root.parentElement;
    const shift = (flipped) => (flipped ? "calc(-100% - 16px)" : "16px");
    const [dx, dy] = [shift(x > 0.62 * clientWidth), shift(y > 0.62 * clientHeight)];
    this.root.style.transform = `translate(${x}px, ${y}px) translate(${dx}, ${dy})`;
  }

  hide() {
    this.turn = null;
    this.root.hidden = true;
  }
}
