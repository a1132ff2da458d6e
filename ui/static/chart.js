// A secondary chart. It shares the map's copy of plotly.js and keeps its place on a rerun.
import { element, mounted, stamped } from "./dom.js";
import { CONFIG, Plotly, saveButtons, themed, themeOf, watch } from "./plotting.js";

class Chart {
  constructor() {
    this.plot = element("div", { className: "bl-plot" });
    const tools = saveButtons(this.plot, () => this.component.data.picture);
    this.root = element("div", { className: "bl-chart" }, this.plot);
    this.root.append(element("div", { className: "bl-tools" }, ...tools));
    watch(this.root, () => this.draw());
  }

  update(component) {
    this.component = component;
    this.root.style.height = `${component.data.height}px`;
    this.draw();
  }

  async draw() {
    if (!this.root.clientWidth) return;
    const figure = themed(this.component.data.picture, themeOf(this.root));
    Object.assign(figure.layout, { width: this.root.clientWidth, height: this.root.clientHeight });
    const signature = JSON.stringify(figure);
    if (signature === this.signature) return;
    const first = !this.signature;
    this.signature = signature;
    await Plotly.react(this.plot, figure.data, figure.layout, CONFIG);
    if (first) this.plot.on("plotly_click", ({ points }) => this.clicked(points[0].customdata));
  }

  clicked(customdata) {
    if (!this.component.data.clickable || customdata === undefined) return;
    const plain = ArrayBuffer.isView(customdata) ? [...customdata] : customdata;
    this.component.setStateValue("click", stamped({ customdata: plain }));
  }
}

export default (component) => mounted(component, Chart).update(component);
