// Loads the components, and draws once off screen, while Python is still starting.
import "./map.js";
import "./slider.js";
import { element } from "./dom.js";
import { CONFIG, Plotly } from "./plotting.js";

const scratch = element("div");
Plotly.newPlot(scratch, [{ x: [0], y: [0], showlegend: true }], {}, CONFIG).then(Plotly.purge);

export default () => {};
