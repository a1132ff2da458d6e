// A secondary chart. It shares the map's copy of plotly.js and keeps its place on a rerun.
import { element, mounted, stamped } from "./dom.js";
import { draw, saveButtons, spellOut, themed, themeOf, watch } from "./plotting.js";
import { Targets } from "./targets.js";

class Chart {
  constructor() {
    this.plot = element("div", { className: "bl-plot" });
    const tools = saveButtons(this.plot, () => this.component.data.picture);
    this.targets = new Targets(this.plot, (customdata) => this.clicked(customdata));
    this.root = element("div", { className: "bl-chart" }, this.plot, this.targets.root);
    this.root.append(element("div", { className: "bl-tools" }, ...tools));
    watch(this.root, () => this.draw());
    spellOut(this.root, () => this.component.data.picture);
  }

  update(component) {
    this.component = component;
    this.root.style.height = `calc(${component.data.height}rem / 15)`;
    this.targets.root.hidden = !component.data.clickable;
    this.draw();
  }

  async draw() {
    if (!this.root.clientWidth) return;
    const figure = themed(this.component.data.picture, this.root, themeOf(this.root));
    const signature = JSON.stringify(figure);
    if (signature === this.signature) return;
    const first = !this.signature;
    this.signature = signature;
    await draw(this.plot, figure);
    if (first) this.plot.on("plotly_click", ({ points }) => this.clicked(points[0].customdata));
  }

  clicked(customdata) {
    if (!this.component.data.clickable || customdata === undefined) return;
    const plain = ArrayBuffer.isView(customdata) ? [...customdata] : customdata;
    this.component.setStateValue("click", stamped({ customdata: plain }));
  }
}

export default (component) => mounted(component, Chart).update(component);
