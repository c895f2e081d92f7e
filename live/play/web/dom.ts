// String children become text nodes, so names from a scenario are never parsed as markup.

type Child = Node | string;
type Attributes = Readonly<Record<string, string | number>>;

/** Creates an HTML element. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return populateElement(document.createElement(tag), attributes, children);
}

/** Creates an SVG element. */
export function createSvgElement(
  tag: keyof SVGElementTagNameMap,
  attributes: Attributes,
  ...children: Child[]
): SVGElement {
  return populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Creates a button that does not submit its form. */
export function createButton(label: string, onClick: () => void): HTMLButtonElement {
  const node = createElement("button", { type: "button" }, label);
  node.addEventListener("click", onClick);
  return node;
}

/** Creates a table row of one header cell followed by `cells`. */
export function createRow(heading: Child[], cells: readonly Child[][]): HTMLTableRowElement {
  return createElement(
    "tr",
    {},
    createElement("th", {}, ...heading),
    ...cells.map((cell) => createElement("td", {}, ...cell)),
  );
}

/** Wraps a table that may be wider than the screen, so that the keyboard can scroll it too. */
export function createScrollRegion(label: string, table: HTMLElement): HTMLElement {
  return createElement("div", { class: "scroll", role: "region", "aria-label": label, tabindex: 0 }, table);
}

function populateElement<NodeType extends Element>(
  node: NodeType,
  attributes: Attributes,
  children: readonly Child[],
): NodeType {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}
