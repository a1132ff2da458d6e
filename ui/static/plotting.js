// plotly.js itself, the theme's colours, and saving a figure.
import { element } from "./dom.js";

const INK = "#232838"; // figures/style.py draws with these two
const PAPER = "#fffffe";

export const Plotly = await new Promise((resolve, reject) => {
  const src = new URL("plotly/plotly.min.js", import.meta.url);
  const onload = () => resolve(window.Plotly);
  document.head.append(element("script", { src, onload, onerror: reject }));
});

export const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

export function themeOf(node) {
  const style = getComputedStyle(node);
  const colour = (name, fallback) => style.getPropertyValue(name).trim() || fallback;
  return { [INK]: colour("--st-text-color", INK), [PAPER]: colour("--st-background-color", PAPER) };
}

// A copy of the picture in the theme's colours.
export function themed(picture, theme = {}) {
  const recolour = (key, value) => (key.endsWith("color") && theme[value]) || value;
  const copy = JSON.parse(JSON.stringify(picture), recolour);
  copy.layout.font = { ...copy.layout.font, color: theme[INK] ?? INK };
  return copy;
}

// Calls back when the element's size or the theme changes. Streamlit announces neither.
export function watch(node, changed) {
  const resizes = new ResizeObserver(changed);
  resizes.observe(node);
  const themes = new MutationObserver(() => {
    if (node.isConnected) return requestAnimationFrame(changed);
    themes.disconnect();
    resizes.disconnect();
  });
  themes.observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
}

export function bytes(base64) {
  const text = atob(base64);
  const raw = new Uint8Array(text.length);
  for (let at = 0; at < raw.length; at++) raw[at] = text.charCodeAt(at);
  return raw;
}

export function numbers(packed) {
  return packed?.bdata === undefined ? (packed ?? []) : new Float64Array(bytes(packed.bdata).buffer);
}

const entities = element("textarea");
export function unescaped(text) {
  entities.innerHTML = text; // a textarea decodes entities and parses no tags
  return entities.value;
}

export function button(text, title, onclick) {
  return element("button", { type: "button", title, ariaLabel: title, onclick }, text);
}

// Buttons that save the picture on white, whatever the theme, at three times the screen's detail.
export function saveButtons(plot, current) {
  return ["png", "svg"].map((format) =>
    button(format.toUpperCase(), `Save as ${format.toUpperCase()}`, () => {
      const figure = themed(current());
      figure.layout.paper_bgcolor = "white";
      figure.layout.font.family = "Arial, Helvetica, sans-serif"; // the page's own font stays behind
      const size = { width: plot.clientWidth, height: plot.clientHeight };
      const scale = format === "png" ? 3 : 1;
      Plotly.downloadImage(figure, { format, ...size, scale, filename: "boundary-lab" });
    }),
  );
}
