// Paints a picture's live parts around the plotly graph: images under it, marks and titles over it.
// Redrawing these through plotly would redraw every row too, which takes many times as long.
import { element } from "./dom.js";
import { Lettering, widthOf } from "./lettering.js";
import { bytes, numbers, unescaped } from "./plotting.js";

const SVG = "http://www.w3.org/2000/svg";
const DASHES = {
  dot: [1, 2.2],
  dash: [4, 3],
  longdash: [7, 3],
  dashdot: [4, 2, 1, 2],
  longdashdot: [7, 2, 1, 2],
};
const ring = (x, y, r) => `M${x + r},${y}a${r},${r} 0 1 0 ${-2 * r},0a${r},${r} 0 1 0 ${2 * r},0`;
const SYMBOLS = {
  circle: ring,
  "circle-open": ring,
  "circle-cross": (x, y, r) => `${ring(x, y, r)}M${x - r},${y}h${2 * r}M${x},${y - r}v${2 * r}`,
  cross: (x, y, r) => {
    const [arm, side] = [0.6 * r, 0.6 * r];
    return `M${x - side / 2},${y - side / 2}v${-arm}h${side}v${arm}h${arm}v${side}h${-arm}v${arm}h${-side}v${-arm}h${-arm}v${-side}z`;
  },
};

function svg(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// Where a plotly axis lies on the screen just now; its range changes during a drag.
export function scale(plot, name) {
  const axis = plot._fullLayout[`${name[0]}axis${name.slice(1)}`];
  const [low, high] = axis.range;
  const [start, length] = [axis._offset, axis._length];
  const up = name[0] === "y";
  const along = (value) => ((up ? high - value : value - low) / (high - low)) * length;
  return {
    start,
    length,
    along,
    pixel: (value) => start + along(value),
    value: (pixel) => (up ? high : low) + (((up ? -1 : 1) * (pixel - start)) / length) * (high - low),
    holds: (pixel) => pixel >= start && pixel <= start + length,
    grain: (high - low) / length,
  };
}

const ofProbe = (trace) => trace.meta === "probe" || trace.meta === "near";
export const isLive = (trace) => typeof trace.meta === "string";

// A picture's live parts, decoded and ready to paint.
export async function prepared({ data, layout }) {
  const decode = (image) => createImageBitmap(new Blob([bytes(image.source.split(",")[1])]));
  const images = (layout.images ?? []).map(async (image) => ({ ...image, bitmap: await decode(image) }));
  const traces = data.filter(isLive).map((trace) => ({ ...trace, x: numbers(trace.x), y: numbers(trace.y) }));
  return { images: await Promise.all(images), traces, titles: layout.annotations ?? [] };
}

export class Layers {
  constructor(plot) {
    this.plot = plot;
    this.under = element("canvas");
    this.over = svg("svg", { class: "bl-marks" });
    this.top = svg("svg", { class: "bl-marks" }); // the probe, which moves alone
  }

  paint({ images, traces, titles }, theme) {
    this.shade(images);
    const still = this.panels(traces.filter((trace) => !ofProbe(trace)), theme);
    this.over.replaceChildren(...still, ...titles.map((title) => this.title(title, theme)));
    this.paintProbe({ traces }, theme);
  }

  paintProbe({ traces }, theme) {
    this.top.replaceChildren(...this.panels(traces.filter(ofProbe), theme));
  }

  panels(traces, theme) {
    const colour = (value) => theme[value] ?? value;
    const panels = new Map();
    for (const trace of traces) {
      const [x, y] = [scale(this.plot, trace.xaxis ?? "x"), scale(this.plot, trace.yaxis ?? "y")];
      const box = { x: x.start, y: y.start, width: x.length, height: y.length };
      if (!panels.has(trace.xaxis)) panels.set(trace.xaxis, { root: svg("svg", box), lettering: new Lettering(box, theme.zoom) });
      const { root, lettering } = panels.get(trace.xaxis);
      const draw = { lines, markers, text: texts }[trace.mode];
      for (const node of draw(trace, x.along, y.along, { colour, lettering, zoom: theme.zoom })) {
        node.classList.add(`bl-${trace.meta}`);
        root.append(node);
      }
    }
    return [...panels.values()].map(({ root }) => root);
  }

  shade(images) {
    const [width, height] = [this.plot.clientWidth, this.plot.clientHeight];
    if (this.under.width !== width || this.under.height !== height) Object.assign(this.under, { width, height });
    const context = this.under.getContext("2d");
    context.clearRect(0, 0, width, height);
    for (const image of images) {
      const [x, y] = [scale(this.plot, image.xref), scale(this.plot, image.yref)];
      context.save();
      context.beginPath();
      context.rect(x.start, y.start, x.length, y.length);
      context.clip();
      context.globalAlpha = image.opacity ?? 1;
      const size = [image.sizex / x.grain, image.sizey / y.grain];
      context.drawImage(image.bitmap, x.pixel(image.x), y.pixel(image.y), ...size);
      context.restore();
    }
  }

  title({ text, xref, yref }, { zoom }) {
    const [x, y] = [xref, yref].map((reference) => scale(this.plot, reference.split(" ")[0]));
    const box = svg("foreignObject", { x: x.start, y: y.start - 23 * zoom, width: x.length, height: 22 * zoom });
    const words = unescaped(text);
    // It shrinks a little before it loses its end, where the figure stands.
    const size = Math.max(11, Math.min(15 * zoom, x.length / widthOf(words, 1)));
    box.append(element("div", { className: "bl-title", title: words, style: `font-size:${size}px` }, words));
    return box;
  }
}

// Browsers draw nothing, or stall on dashes, at coordinates far off the screen.
const near = (pixel) => Math.round(10 * Math.max(-1e5, Math.min(1e5, pixel))) / 10;

function lines({ x, y, line, fill, fillcolor }, across, up, { colour }) {
  let [path, pen] = ["", "M"];
  for (let at = 0; at < x.length; at++) {
    const drawn = Number.isFinite(x[at] + y[at]);
    if (drawn) path += `${pen}${near(across(x[at]))},${near(up(y[at]))}`;
    pen = drawn ? "L" : "M";
  }
  return [
    svg("path", {
      d: path,
      fill: fill ? fillcolor : "none",
      stroke: colour(line.color),
      "stroke-width": line.width,
      "stroke-linejoin": "round",
      "stroke-dasharray": DASHES[line.dash]?.map((part) => part * line.width).join(" ") ?? "none",
    }),
  ];
}

function markers({ x, y, marker }, across, up, { colour, zoom }) {
  let path = "";
  for (let at = 0; at < x.length; at++) {
    if (!Number.isFinite(x[at] + y[at])) continue;
    path += SYMBOLS[marker.symbol](near(across(x[at])), near(up(y[at])), (marker.size * zoom) / 2);
  }
  const open = marker.symbol.endsWith("-open");
  const [fill, stroke] = open ? ["none", marker.color] : [marker.color, marker.line.color];
  return [svg("path", { d: path, fill: colour(fill), stroke: colour(stroke), "stroke-width": marker.line.width })];
}

function texts(trace, across, up, { lettering }) {
  return trace.text.flatMap((escaped, at) => {
    const words = unescaped(escaped);
    const place = lettering.place(words, across(trace.x[at]), up(trace.y[at]), trace.textposition);
    if (!place) return [];
    const node = svg("text", place);
    node.textContent = words;
    return node;
  });
}
