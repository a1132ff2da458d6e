// Loads plotly.js and the components while Python is still starting.
import "./map.js";
import "./slider.js";

export default () => {};
