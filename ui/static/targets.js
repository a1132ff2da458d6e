// Lets the keyboard reach whatever a click can choose on a chart.
import { ARROWS, element, keyHint } from "./dom.js";
import { scale } from "./layers.js";

const HOW = "Aim with the arrow keys. Enter or Space chooses.";

// Each different `customdata`, at the middle of the marks that carry it.
function targetsOf(plot) {
  const found = new Map();
  for (const trace of plot._fullData.filter((trace) => trace.customdata)) {
    const pixel = (name, value) => scale(plot, name).pixel(plot._fullLayout[`${name[0]}axis${name.slice(1)}`].d2l(value));
    const add = (customdata, x, y) => {
      if (Number.isNaN(customdata) || x === null || Number.isNaN(x)) return;
      const key = String(customdata);
      if (!found.has(key)) found.set(key, { customdata, places: [] });
      found.get(key).places.push([pixel(trace.xaxis, x), pixel(trace.yaxis, y)]);
    };
    trace.customdata.forEach((own, at) =>
      trace.type === "heatmap" ? own.forEach((cell, column) => add(cell, column, at)) : add(own, trace.x[at], trace.y[at]),
    );
  }
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  return [...found.values()].map(({ customdata, places }) => ({
    customdata,
    place: [0, 1].map((axis) => middle(places.map((place) => place[axis]))),
  }));
}

export class Targets {
  pen = element("div", { className: "bl-pen" });
  at = 0;

  constructor(plot, choose) {
    this.plot = plot;
    this.root = element("div", { className: "bl-targets", tabIndex: 0, role: "application", ariaLabel: `Chart. ${HOW}` });
    this.root.append(this.pen, keyHint(HOW));
    this.root.onfocus = () => this.aim([0, 0]);
    this.root.onkeydown = (event) => {
      if (ARROWS[event.key]) this.aim(ARROWS[event.key]);
      else if (event.key === "Enter" || event.key === " ") choose(this.aim([0, 0]));
      else return;
      event.preventDefault();
    };
  }

  // Goes to the nearest target in that direction, and returns its `customdata`.
  aim([right, up]) {
    const targets = targetsOf(this.plot);
    const from = targets[this.at] ?? targets[(this.at = 0)];
    if (!from) return undefined;
    const costs = targets.map(({ place }) => {
      const [dx, dy] = [place[0] - from.place[0], from.place[1] - place[1]];
      const ahead = dx * right + dy * up;
      return ahead > 0.5 ? ahead + 2 * Math.abs(dx * up + dy * right) : Infinity;
    });
    if (costs.some(Number.isFinite)) this.at = costs.indexOf(Math.min(...costs));
    const { place, customdata } = targets[this.at];
    Object.assign(this.pen.style, { left: `${place[0]}px`, top: `${place[1]}px` });
    this.pen.scrollIntoView({ block: "nearest" });
    return customdata;
  }
}
