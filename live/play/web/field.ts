import type { Attribute, Value } from "../../../src/outcomes/attribute.ts";
import { formatAttributeValue } from "../briefing.ts";
import { createElement } from "./dom.ts";
import { Menu } from "./menu.ts";

/** The control for one attribute. An undefined value leaves the attribute out. */
export interface Field {
  readonly control: HTMLElement;
  getValue(): Value | undefined;
  setValue(value: Value | undefined): void;
}

/** Creates the input control that suits the type of `attribute`. */
export function createField(attribute: Attribute, id: string): Field {
  const label = { id, "aria-describedby": `${id}-theirs ${id}-hint` };
  if (attribute.modifiable === false) return createSelectField([attribute.value], { ...label, disabled: "" });
  const absent = attribute.optional ? [undefined] : [];
  if (attribute.type === "choice") return createSelectField([...attribute.choices, ...absent], label);
  if (attribute.type === "boolean") return createSelectField([true, false, ...absent], label);
  const { min, max, step = attribute.type === "integer" ? 1 : "any" } = attribute;
  const control = createElement("input", {
    ...label,
    type: "number",
    min,
    max,
    step,
    placeholder: attribute.optional ? "left out" : `${min} to ${max}`,
  });
  return {
    control,
    getValue: () => (control.value === "" && !control.validity.badInput ? undefined : control.valueAsNumber),
    setValue(value) {
      control.value = String(value ?? "");
    },
  };
}

function createSelectField(
  values: readonly (Value | undefined)[],
  attributes: Record<string, string>,
): Field {
  const labels = values.map((value) => (value === undefined ? "left out" : formatAttributeValue(value)));
  const menu = new Menu(labels, attributes);
  return {
    control: menu.element,
    getValue: () => values[menu.selectedIndex],
    setValue(value) {
      menu.selectedIndex = Math.max(0, values.indexOf(value));
    },
  };
}
