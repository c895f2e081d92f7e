// The YAML forms that the scenarios of `persuasion` and `market` share.
import type { NegotiationObject } from "../../outcomes/attribute.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import type { AgentAction } from "../../persuasion/agent.ts";
import { indexByAttribute, readValue } from "./attributes.ts";

/** Reads a map from names to entries. A missing `field` has none. */
export function readNamedEntries<Item>(
  field: Field | undefined,
  read: (name: string, field: Field) => Item,
): Item[] {
  return field?.getEntries().map(([name, value]) => read(name.getText(), value)) ?? [];
}

/** Lists the items of a list of names, or a single name. */
export function listNameFields(field: Field | undefined): Field[] {
  return field === undefined ? [] : field.kind === "scalar" ? [field] : field.getItems();
}

/** Reads a list of names or a single name. */
export function readNames(field: Field | undefined): string[] {
  return listNameFields(field).map((item) => item.getText());
}

/** Reads an action from its fields. */
export function readAction(
  name: string,
  { cost, satisfies, thwarts }: Partial<Record<"cost" | "satisfies" | "thwarts", Field>>,
): AgentAction {
  return { name, cost: cost?.getNumber() ?? 0, satisfies: readNames(satisfies), thwarts: readNames(thwarts) };
}

/** Reads an outcome of `space`. */
export function readTerms(field: Field, space: OutcomeSpace): NegotiationObject {
  const fieldsByAttribute = indexByAttribute(field, space);
  const values = space.axes.map(({ attribute }, attributeIndex) => {
    const value = fieldsByAttribute.get(attributeIndex);
    return value && readValue(value, attribute);
  });
  return field.withErrorContext(() => space.encodeValues(values)).toJSON();
}
