import { createElement } from "./dom.ts";

/** A native `select` over a copy of its value. A `select` would cut a long value, whereas the copy wraps. */
export class Menu {
  readonly element: HTMLElement;
  private readonly select: HTMLSelectElement;
  private readonly valueElement = createElement("span", { "aria-hidden": "true" });

  /** @param attributes The attributes of the `select`. */
  constructor(labels: readonly string[], attributes: Readonly<Record<string, string>>, selectedIndex = 0) {
    this.select = createElement(
      "select",
      attributes,
      ...labels.map((label) => createElement("option", {}, label)),
    );
    this.element = createElement("div", { class: "menu" }, this.valueElement, this.select);
    this.select.addEventListener("input", () => this.showValue());
    this.selectedIndex = selectedIndex;
  }

  get selectedIndex(): number {
    return this.select.selectedIndex;
  }

  set selectedIndex(index: number) {
    this.select.selectedIndex = index;
    this.showValue();
  }

  private showValue(): void {
    this.valueElement.textContent = this.select.selectedOptions[0].text;
  }
}
