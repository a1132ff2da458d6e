// Many rows on a canvas. As plotly's SVG they would take a third of a second at every zoom.
import { element } from "./dom.js";
import { scale } from "./layers.js";
import { numbers } from "./plotting.js";

const MANY = 1000;
const DOT = { shape: new Path2D("M1,0A1,1 0 1,1 -1,0A1,1 0 1,1 1,0Z"), size: 2 };

// The rows' traces, if they are so many as to be worth taking from plotly.
export function crowded(rows) {
  return rows.reduce((count, trace) => count + trace.text.length, 0) > MANY ? rows : [];
}

// What plotly keeps of such a trace: its legend entry or colour bar, and no rows.
export function emptied({ text, customdata, marker, ...trace }) {
  const color = marker.colorscale ? [marker.cmin] : marker.color;
  return { ...trace, x: [null], y: [null], marker: { ...marker, color, opacity: 1 } };
}

export class Crowd {
  canvas = element("canvas");
  traces = [];

  paint(plot, theme) {
    const sharpness = this.traces.length ? devicePixelRatio : 0;
    this.canvas.width = plot.clientWidth * sharpness;
    this.canvas.height = plot.clientHeight * sharpness;
    const context = this.canvas.getContext("2d");
    for (const { xaxis, yaxis, legendgroup, marker, ...trace } of this.traces) {
      const [across, up] = [scale(plot, xaxis), scale(plot, yaxis)];
      const [x, y] = [numbers(trace.x), numbers(trace.y)];
      const opacities = marker.opacity.bdata && numbers(marker.opacity);
      const { shape, size } = legendgroup ? legendSymbol(plot, legendgroup) : DOT;
      const values = marker.colorscale && numbers(marker.color);
      const zoom = (marker.size * theme.zoom) / size;
      if (!values) context.fillStyle = theme[marker.color] ?? marker.color;
      context.strokeStyle = theme[marker.line.color];
      context.lineWidth = marker.line.width / zoom;
      for (let at = 0; at < x.length; at++) {
        const pixel = [across.pixel(x[at]), up.pixel(y[at])];
        if (!across.holds(pixel[0]) || !up.holds(pixel[1])) continue;
        context.setTransform(...[zoom, 0, 0, zoom, ...pixel].map((part) => part * sharpness));
        context.globalAlpha = opacities ? opacities[at] : marker.opacity;
        if (values) context.fillStyle = onScale(marker, values[at]);
        context.fill(shape);
        context.stroke(shape);
      }
    }
  }
}

// The scale's steps are even.
function onScale({ colorscale, cmin, cmax }, value) {
  const place = ((value - cmin) / (cmax - cmin || 1)) * (colorscale.length - 1);
  const step = Math.min(Math.max(Math.floor(place), 0), colorscale.length - 2);
  const share = Math.round(100 * Math.min(Math.max(place - step, 0), 1));
  return `color-mix(in srgb, ${colorscale[step][1]}, ${colorscale[step + 1][1]} ${share}%)`;
}

// A class's marker as plotly drew it in the legend, so that its shapes are defined once.
function legendSymbol(plot, group) {
  const traceOf = (entry) => entry.__data__[0].trace;
  const entry = [...plot.querySelectorAll(".legend .traces")].find((one) => traceOf(one).legendgroup === group);
  return { shape: new Path2D(entry.querySelector(".scatterpts").getAttribute("d")), size: traceOf(entry).marker.size };
}
