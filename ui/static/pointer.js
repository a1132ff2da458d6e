// What the pointer and the keyboard do on a map. Panning is left to plotly.
import { ARROWS, element, listen, Pacer, stamped } from "./dom.js";
import { scale } from "./layers.js";
import { rounded } from "./readout.js";

const GRAB = 14; // pixels within which the probe or a handle is picked up
const ON_A_ROW = 5;
const CLICK = 4; // a press that moves less than this is a click

const PEN_STEP = 10; // pixels for an arrow key; less than GRAB, so that every handle can be reached

export function keysFor({ gestures, probes, zooms }) {
  if (gestures && !probes) return "Aim with the arrow keys. Space clicks; Shift with the arrow keys drags.";
  return [probes && "The arrow keys move the probe.", zooms && "Shift with the arrow keys pans; + and − zoom."].filter(Boolean).join(" ");
}

const within = ({ start, length }, pixel) => Math.min(Math.max(pixel, start), start + length);

export class Pointer {
  constructor(map) {
    this.map = map;
    this.pacer = new Pacer(map.root);
    this.unsent = [];
    const stage = map.stage;
    stage.addEventListener("pointerdown", (event) => this.press(event), true);
    stage.addEventListener("pointermove", (event) => this.move(event));
    stage.addEventListener("pointerleave", () => map.readout.hide());
    stage.addEventListener("keydown", (event) => this.key(event));
    stage.addEventListener("keyup", (event) => event.key === "Shift" && this.liftPen());
    stage.addEventListener("blur", () => this.liftPen());
    listen(map.root, "pointerup", (event) => this.lift(event));
    listen(map.root, "pointercancel", (event) => this.lift(event));
    // plotly must not pan under our own drags, nor take the wheel from someone scrolling past.
    const keep = (when) => (event) => when(event) && event.stopPropagation();
    stage.addEventListener("touchstart", keep(() => this.drag), { capture: true, passive: true });
    const passing = (event) => !(event.ctrlKey || event.metaKey || document.activeElement === stage);
    stage.addEventListener("wheel", keep(passing), { capture: true, passive: true });
  }

  // The panel under the pointer, or `panel` during a drag, and the place in it.
  locate(event, panel) {
    const { plot, stage } = this.map;
    const box = stage.getBoundingClientRect();
    const pixel = [event.clientX - box.left, event.clientY - box.top];
    const scales = (name) => [scale(plot, `x${name}`), scale(plot, `y${name}`)];
    panel ??= this.map.panels.find((name) => scales(name).every((axis, at) => axis.holds(pixel[at])));
    if (panel === undefined) return null;
    const axes = scales(panel);
    const inside = axes.map((axis, at) => within(axis, pixel[at]));
    const place = axes.map((axis, at) => rounded(axis.value(inside[at]), axis.grain));
    const gap = (x, y) => Math.hypot(axes[0].pixel(x) - pixel[0], axes[1].pixel(y) - pixel[1]);
    return { panel, pixel, place, gap };
  }

  rowAt({ panel, gap }) {
    let [best, least] = [null, ON_A_ROW];
    for (const rows of this.map.rows.filter((rows) => rows.panel === panel)) {
      for (let at = 0; at < rows.positions.length; at++) {
        const distance = gap(rows.x[at], rows.y[at]);
        if (distance < least) [best, least] = [{ position: rows.positions[at], label: rows.label(at) }, distance];
      }
    }
    return best;
  }

  // What a press here would pick up.
  grabbed({ panel, gap }) {
    const { gestures, probes } = this.map.data;
    if (gestures) {
      const gaps = gestures.handles.map((handle) => gap(...handle));
      const least = Math.min(...gaps);
      if (least < GRAB) return { handle: gaps.indexOf(least) };
      if (gestures.anywhere) return { handle: null };
    }
    const onProbe = (trace) => trace.xaxis === `x${panel}` && gap(trace.x[0], trace.y[0]) < GRAB;
    return probes && this.map.probeMarks().some(onProbe) ? { probe: true } : null;
  }

  press(event) {
    const spot = this.map.live && event.button === 0 && this.locate(event);
    if (!spot) return;
    this.map.stage.focus({ preventScroll: true, focusVisible: false });
    const grabbed = this.grabbed(spot);
    if (!grabbed) return (this.pressed = spot);
    event.preventDefault();
    event.stopPropagation();
    this.map.stage.setPointerCapture(event.pointerId);
    this.begin(grabbed, spot, event);
  }

  begin(grabbed, { panel, place }, event) {
    // A handle keeps its distance from the pointer, so a press alone does not move it.
    const held = this.map.data.gestures?.handles[grabbed.handle] ?? place;
    this.drag = { ...grabbed, panel, path: [], name: stamped({}).stamp, from: place, held };
    this.move(event);
  }

  move(event) {
    const { map, drag } = this;
    const spot = map.live && this.locate(event, drag?.panel);
    if (!spot) return map.readout.hide();
    if (drag?.probe) map.placeProbe(spot.place);
    else if (drag) {
      drag.path.push(drag.handle === null ? spot.place : this.carried(drag, spot));
      this.queue(drag);
      return map.readout.hide();
    } else {
      const grabbed = this.grabbed(spot);
      map.stage.dataset.cursor = !grabbed ? "" : grabbed.handle === null ? "draw" : "grab";
    }
    if (map.data.grid) map.readout.show(map.data.grid, { ...spot, row: !drag && this.rowAt(spot) });
  }

  // Where the held handle now is. It stays on the map.
  carried({ from, held, panel }, { place }) {
    return place.map((value, at) => {
      if (value === from[at]) return held[at];
      const axis = scale(this.map.plot, "xy"[at] + panel);
      const pixel = axis.pixel(held[at] + value - from[at]);
      return rounded(axis.value(within(axis, pixel)), axis.grain);
    });
  }

  lift(event) {
    const { drag, pressed, map } = this;
    this.drag = this.pressed = null;
    if (drag && !drag.probe) {
      drag.finished = true;
      this.queue(drag);
    } else if (drag) {
      this.reportProbe(map.probePlace());
    } else if (pressed && map.data.probes && event.type === "pointerup") {
      const { pixel } = this.locate(event, pressed.panel);
      if (Math.hypot(pixel[0] - pressed.pixel[0], pixel[1] - pressed.pixel[1]) >= CLICK) return;
      this.reportProbe(pressed.place, this.rowAt(pressed)?.position);
    }
  }

  key(event) {
    const { map } = this;
    const zoom = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    if (zoom && map.data.zooms && !event.ctrlKey && !event.metaKey) return map.zoomBy(zoom);
    if (map.data.gestures && !map.data.probes) return this.penKey(event);
    const pans = event.shiftKey && map.data.zooms;
    if (!ARROWS[event.key] || !(pans || map.probeMarks().length)) return;
    event.preventDefault();
    if (pans) return map.panBy(ARROWS[event.key]);
    const place = map.probePlace().map((value, at) => {
      const { grain } = scale(map.plot, "xy"[at]);
      const step = map.data.grid.axes[at]?.levels.length ? 1 : 10 * grain;
      return ARROWS[event.key][at] ? rounded(value + ARROWS[event.key][at] * step, grain) : value;
    });
    this.reportProbe(place);
  }

  reportProbe(place, row = null) {
    this.map.placeProbe(place);
    this.map.report("probe", { place, row });
  }

  // Streamlit keeps only the latest report, so a drag waits until those before it are painted.
  queue(drag) {
    if (!this.unsent.includes(drag)) this.unsent.push(drag);
    this.pacer.offer(() => this.reportNext());
  }

  reportNext() {
    const { path, handle, name, finished = false } = this.unsent.shift();
    this.map.report("drag", { path, handle, drag: name, finished });
    if (this.unsent.length) this.pacer.offer(() => this.reportNext());
  }

  // The pen stands in for the pointer, on the first panel.
  penKey(event) {
    const step = ARROWS[event.key];
    if (!step && event.key !== " ") return;
    event.preventDefault();
    const start = this.movePen([0, 0]);
    if (!this.drag && (!step || event.shiftKey)) {
      const spot = this.locate(start, "");
      const grabbed = this.grabbed(spot);
      if (grabbed) this.begin({ ...grabbed, byPen: true }, spot, start);
    }
    if (step) this.move(this.movePen(step));
    else this.liftPen();
  }

  movePen([across, up]) {
    const { plot, stage } = this.map;
    const axes = [scale(plot, "x"), scale(plot, "y")];
    if (!this.pen) {
      this.pen = stage.appendChild(element("div", { className: "bl-pen" }));
      this.penAt = axes.map(({ start, length }) => start + length / 2);
    }
    const [x, y] = (this.penAt = [across, -up].map((by, at) => within(axes[at], this.penAt[at] + PEN_STEP * by)));
    Object.assign(this.pen.style, { left: `${x}px`, top: `${y}px` });
    const box = stage.getBoundingClientRect();
    return { clientX: box.left + x, clientY: box.top + y };
  }

  liftPen() {
    if (this.drag?.byPen) this.lift({});
  }
}
