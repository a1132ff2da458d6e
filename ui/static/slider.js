// A slider that reports while it moves, with a box for any other value.
import { announce, element, mounted, Pacer, stamped } from "./dom.js";

class Slider {
  constructor() {
    this.label = element("span");
    this.help = element("span", { className: "bl-help", tabIndex: 0, role: "note" }, "?");
    this.range = element("input", { type: "range", min: 0, step: 1 });
    this.box = element("input", { type: "text", inputMode: "decimal", autocomplete: "off" });
    this.refusal = element("p", { role: "alert" });
    const head = element("div", {}, this.label, this.help);
    const row = element("div", {}, this.range, this.box);
    this.root = element("div", { className: "bl-slider" }, head, row, this.refusal);
    this.pacer = new Pacer(this.root);

    const prepare = () => announce("boundarylab:approach", this.data.setting);
    this.range.onpointerenter = () => (this.dwell = setTimeout(prepare, 120));
    this.range.onpointerleave = () => clearTimeout(this.dwell);
    this.range.onpointerdown = () => (this.held = true);
    this.range.onpointerup = this.range.onpointercancel = () => this.finish();
    this.range.oninput = () => this.moved(prepare);
    this.box.onchange = () => this.report(this.box.value, false);
  }

  update(component) {
    this.component = component;
    const data = (this.data = component.data);
    this.label.textContent = this.range.ariaLabel = data.label;
    this.box.ariaLabel = `${data.label}, typed`;
    this.help.dataset.help = this.help.ariaLabel = data.help;
    this.range.max = data.stops.length - 1;
    this.refusal.textContent = data.refusal;
    // An answer to an earlier move must not pull the thumb back.
    const stale = this.stamp && data.answers && data.answers.stamp !== this.stamp;
    if (this.held || stale) return;
    this.range.value = data.position;
    const typing = document.activeElement === this.box && this.box.value !== this.shown && !this.stamp;
    if (!typing) this.show(data.text);
    this.stamp = null;
  }

  show(text) {
    this.shown = this.box.value = this.range.ariaValueText = text;
    this.range.style.setProperty("--filled", `${(100 * this.range.value) / this.range.max}%`);
  }

  moved(prepare) {
    const position = Number(this.range.value);
    const text = this.data.stops[position];
    this.show(text);
    const scrub = { setting: this.data.setting, position, painted: false };
    announce("boundarylab:scrub", scrub);
    if (!this.held) return this.report(text, false);
    this.unsent = true;
    if (scrub.painted) return this.pacer.cancel();
    prepare();
    this.pacer.offer(() => this.report(text, true));
  }

  finish() {
    this.held = false;
    this.pacer.cancel();
    if (this.unsent) this.report(this.box.value, false);
    this.unsent = false;
  }

  report(text, dragging) {
    const move = stamped({ text, dragging });
    this.stamp = move.stamp;
    if (!dragging) announce("boundarylab:settle");
    this.component.setStateValue("move", move);
  }
}

export default (component) => mounted(component, Slider).update(component);
