// The map. plotly draws the axes, the legend and the rows; `Layers` paints what the model changes.
import { Crowd, crowded, emptied } from "./crowd.js";
import { announce, element, keyHint, listen, mounted, stamped } from "./dom.js";
import { isLive, Layers, prepared } from "./layers.js";
import { button, draw, numbers, saveButtons, spellOut, themed, themeOf, unescaped, watch } from "./plotting.js";
import { keysFor, Pointer } from "./pointer.js";
import { Readout } from "./readout.js";

class DecisionMap {
  constructor() {
    this.plot = element("div", { className: "bl-plot" });
    this.layers = new Layers(this.plot);
    this.crowd = new Crowd();
    this.readout = new Readout();
    this.hint = keyHint();
    const parts = [this.layers.under, this.crowd.canvas, this.plot, this.layers.over, this.layers.top, this.readout.root, this.hint];
    this.stage = element("div", { className: "bl-stage", tabIndex: 0, role: "application" }, ...parts);
    this.zoomTools = [
      button("+", "Zoom in", () => this.zoomBy(0.5)),
      button("−", "Zoom out", () => this.zoomBy(2)),
      button("Reset", "Show all the data", () => this.zoomTo(null)),
    ];
    const saving = saveButtons(this.plot, () => this.captioned(this.zoomed(this.data.picture)));
    const tools = element("div", { className: "bl-tools" }, ...this.zoomTools, ...saving);
    this.root = element("div", { className: "bl-map" }, this.stage, tools);
    this.pointer = new Pointer(this);
    this.queue = Promise.resolve();
    this.paints = 0;
    watch(this.root, () => this.enqueue(() => this.refit()));
    spellOut(this.root, () => this.data?.picture);
    this.followTheTop();
    listen(this.root, "boundarylab:approach", ({ detail }) => this.wantFrames(detail));
    listen(this.root, "boundarylab:scrub", ({ detail }) => this.scrub(detail));
    listen(this.root, "boundarylab:settle", () => (this.scrubbing = false));
  }

  // Steps run one at a time, since each may wait for plotly or for an image.
  enqueue(step) {
    this.queue = this.queue.then(step).catch(reportError);
  }

  update(component) {
    this.component = component;
    if (!this.data) this.fitHeight();
    this.enqueue(() => this.component === component && this.receive(component.data));
  }

  // Controls above the map may arrive after it, and push it down.
  followTheTop() {
    const page = new ResizeObserver(() =>
      requestAnimationFrame(() => (this.root.isConnected ? this.fitHeight() : page.disconnect())),
    );
    page.observe(document.querySelector(".stMainBlockContainer"));
  }

  fitHeight() {
    const top = this.root.getBoundingClientRect().top + (this.root.closest(".stMain")?.scrollTop ?? 0);
    const toTheFoot = `clamp(440px, 100vh - ${Math.round(top) + 12}px, 100cqw)`;
    this.root.style.height = this.component.data.height ?? toTheFoot;
  }

  async receive(data) {
    const live = await prepared(data.picture);
    // Until Python has answered the latest zoom, the browser's own view is the newer one.
    const behind = this.zoomStamp && this.zoomStamp !== data.answers.zoom;
    if (data.space !== this.data?.space || !(behind || this.panning)) this.spans = this.zoomStamp = null;
    this.data = data;
    this.root.dataset.zooms = data.zooms;
    this.hint.textContent = keysFor(data);
    this.stage.ariaLabel = `Map. ${keysFor(data)}`;
    this.fitHeight();
    await this.drawBase();
    const held = this.pointer.drag?.probe && this.probePlace();
    if (!this.scrubbing) this.live = live;
    if (held) this.placeProbe(held);
    this.paint();
    this.root.dataset.received = this.paints;
    announce("boundarylab:painted");
    if (data.sweep?.frames) await this.keepFrames(data.sweep);
  }

  async refit() {
    this.fitHeight();
    if (this.live && (await this.drawBase())) this.paint();
  }

  // The picture with the browser's own zoom in place of Python's.
  zoomed({ data, layout }) {
    const copy = { ...layout };
    for (const name of Object.keys(layout).filter((name) => /^[xy]axis/.test(name))) {
      const span = !layout[name].fixedrange && this.spans?.["xy".indexOf(name[0])];
      if (span) copy[name] = { ...layout[name], range: span };
    }
    return { data, layout: copy };
  }

  captioned({ data, layout }) {
    if (!this.data.caption) return { data, layout };
    const footnote = { x: 0.005, y: 0, yanchor: "bottom", pad: { b: 5 }, font: { size: 13 } };
    return { data, layout: { ...layout, title: { ...footnote, ...layout.title, text: `${this.data.caption} ${layout.title?.text ?? ""}` } } };
  }

  // Has plotly draw all that is not live, if any of that has changed.
  async drawBase() {
    const { data, layout } = this.zoomed(this.data.picture);
    const keyOnly = ({ meta, text, ...trace }) => {
      // A ring's weight follows their number, which must not make plotly redraw.
      const ring = trace.marker?.symbol === "circle-open" && { marker: { ...trace.marker, size: 13, line: { width: 1.2 } } };
      return { ...trace, ...ring, x: [null], y: [null] };
    };
    const shown = data.flatMap((trace) => (!isLive(trace) ? trace : trace.showlegend ? keyOnly(trace) : []));
    const panels = Object.keys(layout).flatMap((name) => (name.startsWith("xaxis") ? name.slice(5) : []));
    // plotly leaves out a panel that has no trace of its own.
    shown.push(...panels.map((name) => keyOnly({ xaxis: `x${name}`, yaxis: `y${name}`, showlegend: false })));
    const dragmode = this.data.zooms && "pan";
    const legend = { ...layout.legend, itemclick: false, itemdoubleclick: false };
    const fixed = { images: [], annotations: [], hovermode: false, dragmode, legend };
    const base = { data: shown, layout: { ...layout, ...fixed } };
    this.theme = themeOf(this.root);
    const signature = JSON.stringify([base, this.theme, this.root.clientWidth, this.root.clientHeight]);
    if (signature === this.signature || this.panning) return false;
    const rows = shown.filter((trace) => trace.customdata && trace.text);
    this.crowd.traces = crowded(rows);
    const kept = shown.map((trace) => (this.crowd.traces.includes(trace) ? emptied(trace) : trace));
    const figure = themed({ ...base, data: kept }, this.root, this.theme);
    const config = { scrollZoom: this.data.zooms, doubleClick: false, showAxisDragHandles: false };
    await draw(this.plot, figure, config);
    if (!this.signature) {
      this.plot.on("plotly_relayouting", () => this.panned(false));
      this.plot.on("plotly_relayout", () => this.panned(true));
    }
    this.signature = signature;
    this.panels = panels;
    this.rows = rows.map((trace) => rowsOf(trace, layout.meta));
    this.crowd.paint(this.plot, this.theme);
    return true;
  }

  paint(part = "paint") {
    this.layers[part](this.live, this.theme);
    this.root.dataset.paints = ++this.paints;
  }

  report(event, details) {
    const report = stamped(details);
    this.component.setStateValue(event, report);
    return report.stamp;
  }

  currentSpans() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    return (yaxis.fixedrange ? [xaxis] : [xaxis, yaxis]).map((axis) => [...axis.range]);
  }

  panned(finished) {
    this.panning = !finished;
    this.spans = this.currentSpans();
    this.crowd.paint(this.plot, this.theme);
    this.paint();
    if (finished) this.zoomStamp = this.report("zoom", { spans: this.spans });
  }

  zoomBy(factor) {
    const about = ([low, high]) => [-1, 1].map((side) => (low + high) / 2 + (side * factor * (high - low)) / 2);
    this.zoomTo((this.spans ?? this.currentSpans()).map(about));
  }

  panBy(steps) {
    const moved = ([low, high], at) => [low, high].map((end) => end + (steps[at] * (high - low)) / 8);
    this.zoomTo((this.spans ?? this.currentSpans()).map(moved));
  }

  zoomTo(spans) {
    this.spans = spans ?? this.data.grid?.axes.map((axis) => axis.home);
    this.zoomStamp = this.report("zoom", { spans });
    this.enqueue(() => this.refit());
  }

  probeMarks() {
    return this.live.traces.filter((trace) => trace.meta === "probe" && trace.mode === "markers");
  }

  probePlace() {
    const [{ x, y }] = this.probeMarks();
    return [x[0], y[0]];
  }

  // Moves the probe at once; its neighbours follow when Python answers.
  placeProbe([x, y]) {
    const flat = this.data.grid.axes.length === 1;
    const moved = (trace) => ({ ...trace, x: trace.x.map(() => x), y: flat ? trace.y : [y] });
    const traces = this.live.traces.flatMap((trace) =>
      trace.meta === "near" ? [] : trace.meta === "probe" ? moved(trace) : trace,
    );
    this.live = { ...this.live, traces };
    this.paint("paintProbe");
  }

  framesFor(setting) {
    const sweep = this.data?.sweep;
    return sweep?.setting === setting && this.frames?.token === sweep.token && this.frames.pictures;
  }

  wantFrames(setting) {
    const sweep = this.data?.sweep;
    if (sweep?.setting !== setting || this.framesFor(setting) || this.asked === sweep.token) return;
    this.asked = sweep.token;
    this.report("sweep", { token: sweep.token });
  }

  async keepFrames({ token, frames }) {
    if (this.frames?.token !== token) this.frames = { token, pictures: await Promise.all(frames.map(prepared)) };
    this.root.dataset.frames = token;
    this.report("sweep", { token: null }); // Python can stop sending them
  }

  scrub(request) {
    const frame = this.framesFor(request.setting)?.[request.position];
    if (!frame) return;
    const probe = this.live.traces.filter((trace) => trace.meta === "probe");
    this.live = { ...frame, traces: [...frame.traces, ...probe] };
    this.scrubbing = request.painted = true;
    this.paint();
  }
}

function rowsOf(trace, fullNames = {}) {
  const name = unescaped(trace.name);
  return {
    panel: trace.xaxis.slice(1),
    x: numbers(trace.x),
    y: numbers(trace.y),
    positions: numbers(trace.customdata),
    label: (at) => `Row ${unescaped(trace.text[at])} · ${Object.hasOwn(fullNames, name) ? fullNames[name] : name}`,
  };
}

export default (component) => mounted(component, DecisionMap).update(component);
