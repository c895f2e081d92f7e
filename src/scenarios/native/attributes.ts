import { createUnknownNameError } from "../../errors.ts";
import type { Attribute, Value } from "../../outcomes/attribute.ts";
import { Axis } from "../../outcomes/axis.ts";
import type { Outcome } from "../../outcomes/outcome.ts";
import { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { assertUnambiguousPoints } from "../../parsing/ambiguous-points.ts";
import type { Field } from "../../parsing/field.ts";
import { formatDotGroupedError, parseDotGrouped } from "../../parsing/separators.ts";

const TYPES = ["choice", "integer", "real", "boolean"] as const;
const KEYS = ["type", "choices", "min", "max", "step", "fixed", "optional", "description"] as const;

type Declaration = Partial<Record<(typeof KEYS)[number], Field>>;

/** Reads the `attributes` map into an outcome space. */
export function readAttributes(field: Field): OutcomeSpace {
  const attributes = field.getEntries().map(([name, declaration]) => {
    const attribute = readAttribute(name.getText(), declaration);
    // Validate each attribute separately, so that an error points at the attribute's line.
    return declaration.withErrorContext(() => new Axis(attribute)).attribute;
  });
  return field.withErrorContext(() => new OutcomeSpace(attributes));
}

/** Returns the values of the map `field`, keyed by the index of the attribute that each key names. */
export function indexByAttribute(field: Field, space: OutcomeSpace): Map<number, Field> {
  const names = space.axes.map(({ attribute }) => attribute.name);
  return new Map(
    field.getEntries().map(([key, value]) => {
      const index = names.indexOf(key.getText());
      if (index < 0) key.throwError(createUnknownNameError("attribute", key.getText(), names));
      return [index, value];
    }),
  );
}

/** Reads `field` as a value of the type of `attribute`. */
export function readValue(field: Field, attribute: Attribute): Value {
  if (attribute.type === "choice") return field.getText();
  if (attribute.type === "boolean") return field.getBoolean();
  const value = field.getNumber();
  if (attribute.type === "integer") {
    const groupedValue = Math.round(value * 1000);
    if (groupedValue >= attribute.min && groupedValue <= attribute.max) assertUnambiguousPoints([field]);
  }
  return value;
}

/** Reads the map `field` as an outcome of `space`. */
export function readOutcome(field: Field, space: OutcomeSpace): Outcome {
  const values = [...indexByAttribute(field, space)].map(([index, value]) => {
    const { attribute } = space.axes[index];
    return [attribute.name, readValue(value, attribute)];
  });
  return field.withErrorContext(() => space.parseOutcome(Object.fromEntries(values)));
}

/** Reads `field` as a code of `axis`. A number must be in range, but need not lie on a step. */
export function readCode(field: Field, axis: Axis): number {
  const { attribute } = axis;
  const value = readValue(field, attribute);
  if ("min" in attribute) return field.getNumberInRange(attribute.min, attribute.max);
  return field.withErrorContext(() => axis.encode(value));
}

function readAttribute(name: string, field: Field): Attribute {
  if (field.kind === "list") return readNegotiableAttribute(name, field, { choices: field });
  if (field.kind === "scalar") {
    if (field.getText().trim().toLowerCase() === "boolean") return { name, type: "boolean" };
    field.throwExpected('a list of choices, "boolean", { min, max } or { fixed }');
  }
  const declaration = field.getRecord(KEYS);
  const { fixed, optional, choices, min, max, type } = declaration;
  const optionality = optional?.getBoolean() ? { optional: true } : {};
  if (fixed === undefined) return { ...readNegotiableAttribute(name, field, declaration), ...optionality };
  const attribute =
    (choices ?? min ?? max ?? type)
      ? readNegotiableAttribute(name, field, declaration)
      : inferFixedAttribute(name, fixed);
  return { ...attribute, ...optionality, modifiable: false, value: readValue(fixed, attribute) };
}

function readNegotiableAttribute(name: string, field: Field, declaration: Declaration): Attribute {
  const { choices, min, max, step } = declaration;
  const declaredType = declaration.type?.getKeyword("type", TYPES);
  const type = declaredType ?? (choices ? "choice" : (min ?? max) ? "number" : undefined);
  if (type === undefined)
    field.throwError('expected "choices", "min" and "max", "fixed", or "type: boolean"');
  if (type !== "choice") choices?.throwError(`an attribute of type ${type} has no choices`);
  if (type === "choice" || type === "boolean")
    (min ?? max ?? step)?.throwError(`a ${type} attribute has no range`);

  if (type === "boolean") return { name, type };
  if (type === "choice") {
    return {
      name,
      type,
      choices: (choices ?? field.throwMissingKey("choices")).getItems().map((item) => item.getText()),
    };
  }
  const bounds = [min ?? field.throwMissingKey("min"), max ?? field.throwMissingKey("max")];
  const range = {
    min: bounds[0].getNumber(),
    max: bounds[1].getNumber(),
    ...(step && { step: step.getNumber() }),
  };
  if (
    range.step !== undefined &&
    range.min < range.max &&
    range.step > (range.max - range.min) * (1 + 1e-9)
  ) {
    const dotGrouped = bounds
      .map((bound) => bound.getText())
      .find((text) => parseDotGrouped(text) !== undefined);
    const hint = dotGrouped
      ? formatDotGroupedError(dotGrouped)
      : 'use a smaller step, or "fixed" for one value';
    field.throwError(`the step ${range.step} exceeds the range ${range.min} to ${range.max}; ${hint}`);
  }
  if (type !== "real") assertUnambiguousPoints([min, max, step]);
  if (type !== "number") return { name, type, ...range };
  if (!Object.values(range).every(Number.isInteger)) return { name, type: "real", ...range };
  if (!step && bounds.some((bound) => bound.getText().includes("."))) {
    field.throwError(
      `the bounds ${range.min} and ${range.max} are integers written with a decimal point; add "type: real", "type: integer" or a step`,
    );
  }
  return { name, type: "integer", ...range };
}

/** Infers the narrowest attribute for `fixed`. A number that does not round-trip, such as 007, stays text. */
function inferFixedAttribute(name: string, fixed: Field): Attribute {
  const { value } = fixed;
  if (typeof value === "boolean") return { name, type: "boolean" };
  if (typeof value !== "number" || String(value) !== fixed.getText()) {
    return { name, type: "choice", choices: [fixed.getText()] };
  }
  return { name, type: Number.isSafeInteger(value) ? "integer" : "real", min: value, max: value };
}
