// What every component shares: three mends to Streamlit's page, elements, events and pacing.

// Streamlit adds a history entry for every change of settings, which would bury the Back button.
const pushState = history.pushState.bind(history);
history.pushState = (state, unused, url) =>
  new URL(url, location.href).pathname === location.pathname
    ? history.replaceState(state, unused, url)
    : pushState(state, unused, url);

// A popover's contents come last in the page, so one opened by keyboard takes the focus at once.
addEventListener("click", ({ detail, target }) => {
  if (detail || !target.closest?.("[data-testid=stPopoverButton]")) return;
  const first = "[data-testid=stPopoverBody] :is(input, textarea, summary, button:enabled)";
  setTimeout(() => document.querySelector(first)?.focus(), 200);
});

// A select box cuts a long choice short, such as a file's name.
addEventListener("pointerover", ({ target }) => {
  if (target.matches?.(".stSelectbox input")) target.title = target.scrollWidth > target.clientWidth ? target.value : "";
});

// Text always goes in as text.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Says which keys work, while the keyboard has the focus on its parent.
export const keyHint = (words = "") => element("p", { className: "bl-keys", ariaHidden: true }, words);

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// One long-lived object for each mounted component, which later reruns update.
export function mounted(component, Kind) {
  const host = component.parentElement;
  if (!host.boundarylab?.root.isConnected) {
    host.boundarylab = new Kind();
    host.append(host.boundarylab.root);
  }
  return host.boundarylab;
}

// Listens on the window for as long as `root` is on the page.
export function listen(root, type, handle) {
  const listener = (event) =>
    root.isConnected ? handle(event) : window.removeEventListener(type, listener);
  window.addEventListener(type, listener);
}

export function announce(type, detail) {
  window.dispatchEvent(new CustomEvent(type, { detail }));
}

// Every report differs from the last, so that Streamlit never takes it for a repeat.
let reports = 0;
export function stamped(report) {
  return { ...report, stamp: `${Date.now()}-${reports++}` };
}

// Sends only the latest of many quick values, each after the last one's map was painted.
// Sent faster, each would cancel the run before it and nothing would ever be painted.
export class Pacer {
  constructor(root) {
    this.root = root;
    listen(root, "boundarylab:painted", () => this.release());
  }

  offer(send) {
    this.waiting = send;
    this.root.ariaBusy = true;
    if (!this.timer) this.release();
  }

  release() {
    const send = this.waiting;
    this.cancel();
    if (!send) return;
    this.timer = setTimeout(() => this.release(), document.querySelector(".bl-map") ? 1500 : 200);
    send();
  }

  cancel() {
    clearTimeout(this.timer);
    this.timer = this.waiting = this.root.ariaBusy = null;
  }
}
