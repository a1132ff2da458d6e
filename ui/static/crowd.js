// Many rows on a canvas. As plotly's SVG they would take a third of a second at every zoom.
import { element } from "./dom.js";
import { scale } from "./layers.js";
import { numbers } from "./plotting.js";

const MANY = 1000;

// The traces that are worth taking from plotly: each class's rows, if there are many in all.
export function crowded(rows) {
  const classes = rows.filter((trace) => trace.legendgroup);
  return classes.reduce((count, trace) => count + trace.text.length, 0) > MANY ? classes : [];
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
      const { shape, size } = legendSymbol(plot, legendgroup);
      const zoom = (marker.size * theme.zoom) / size;
      context.fillStyle = theme[marker.color] ?? marker.color;
      context.strokeStyle = theme[marker.line.color];
      context.lineWidth = marker.line.width / zoom;
      for (let at = 0; at < x.length; at++) {
        const pixel = [across.pixel(x[at]), up.pixel(y[at])];
        if (!across.holds(pixel[0]) || !up.holds(pixel[1])) continue;
        context.setTransform(...[zoom, 0, 0, zoom, ...pixel].map((part) => part * sharpness));
        context.globalAlpha = opacities ? opacities[at] : marker.opacity;
        context.fill(shape);
        context.stroke(shape);
      }
    }
  }
}

// A class's marker as plotly drew it in the legend, so that its shapes are defined once.
function legendSymbol(plot, group) {
  const traceOf = (entry) => entry.__data__[0].trace;
  const entry = [...plot.querySelectorAll(".legend .traces")].find((one) => traceOf(one).legendgroup === group);
  return { shape: new Path2D(entry.querySelector(".scatterpts").getAttribute("d")), size: traceOf(entry).marker.size };
}
