// plotly.js itself, the theme's colours, and saving a figure.
import { element } from "./dom.js";

const INK = "#232838"; // figures/style.py draws with these two
const PAPER = "#fffffe";
const BASE_FONT = 15; // .streamlit/config.toml
// Stand-ins for the colours that are hard to see on a dark page.
const ON_DARK = {
  "rgba(0,114,178,1)": "#2b93e6", // the first class
  "#7a4fe0": "#a78bfa", // the third model
  "#d6246e": "#f2508f", // ACCENT
  "#e5352b": "#ff5a4d", // the Bayes boundary
  "rgba(255,255,255,0.6)": "rgba(0,0,0,0.5)", // inside the probe
};

// Starting plotly.js blocks the page for a while, so Python is first given the page to work on.
while (!document.querySelector(".stApp[data-test-connection-state=CONNECTED]")) {
  await new Promise((resume) => setTimeout(resume, 10));
}

const Plotly = await new Promise((resolve, reject) => {
  const src = new URL("plotly/plotly.min.js", import.meta.url);
  const onload = () => resolve(window.Plotly);
  document.head.append(element("script", { src, onload, onerror: reject }));
});

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

export async function draw(plot, { data, layout }, config = {}) {
  const top = plot._fullLayout?._size.t;
  await Plotly.react(plot, data, layout, { ...CONFIG, ...config });
  // plotly leaves a legend that has lost a line where the old margin had it.
  if (plot._fullLayout._size.t < top) await Plotly.redraw(plot);
}

// The page's colours, by the figures' own, and how much larger than usual its text is.
export function themeOf(node) {
  const style = getComputedStyle(node);
  const colour = (name, fallback) => style.getPropertyValue(name).trim() || fallback;
  return {
    [INK]: colour("--st-text-color", INK),
    [PAPER]: colour("--st-background-color", PAPER),
    ...(style.colorScheme === "dark" && ON_DARK),
    zoom: parseFloat(getComputedStyle(document.documentElement).fontSize) / BASE_FONT,
  };
}

// A copy of the picture in the theme's colours and sizes, to fill `node`.
export function themed(picture, node, theme = { zoom: 1 }) {
  function restyle(key, value) {
    if (key.endsWith("color")) return theme[value] ?? value;
    const grows = typeof value === "number" && /^(size|[lrtb])$/.test(key) && !("start" in this); // not a contour's step
    return grows ? value * theme.zoom : value;
  }
  const { data, layout } = JSON.parse(JSON.stringify(picture), restyle);
  Object.assign(layout, { width: node.clientWidth || 600, height: node.clientHeight || 400 });
  layout.font = { ...layout.font, color: theme[INK] ?? INK };
  // plotly places a legend by shares of the height, but the titles that it must clear are in pixels.
  if (layout.legend?.y > 1) layout.legend.y = 1 + (26 * theme.zoom) / (layout.height - 2 * layout.margin.t - layout.margin.b);
  return { data, layout };
}

// While the pointer is on a shortened name, the full one is the tooltip of `root`.
export function spellOut(root, current) {
  root.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    const names = current()?.layout.meta;
    if (!names) return root.removeAttribute("title");
    const holds = ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
    const cut = [...root.querySelectorAll("text")].filter((text) => Object.hasOwn(names, text.textContent));
    root.title = names[cut.find((text) => holds(text.getBoundingClientRect()))?.textContent] ?? "";
  });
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
      const figure = themed(current(), plot);
      figure.layout.paper_bgcolor = "white";
      figure.layout.font.family = "Arial, Helvetica, sans-serif"; // the page's own font stays behind
      const { width, height } = figure.layout;
      const scale = format === "png" ? 3 : 1;
      Plotly.downloadImage(figure, { format, width, height, scale, filename: "boundary-lab" });
    }),
  );
}
