// The layout of the issues. java/host/IssueCodec.java relies on it to convert values.
import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Axis } from "../../outcomes/axis.ts";
import { formatElement } from "./genius-xml.ts";

/** An attribute as a Genius issue. */
export interface Issue {
  readonly axis: Axis;
  /** The XML `index`, from 1. */
  readonly index: number;
  readonly type: "discrete" | "integer" | "real";
  /**
   * The attribute's values, followed by the absence of an optional attribute. Empty if the issue holds the number
   * itself. An integer issue with items holds the 0-based index of an item.
   */
  readonly items: readonly { readonly code: number; readonly text: string }[];
  readonly min: number;
  readonly max: number;
}

/** Genius computes the size of an integer issue in a Java `int`. */
const MAX_INTEGER_MAGNITUDE = 2 ** 30 - 1;

/** Returns the type of the issue that can hold the attribute's numbers unchanged, or `undefined`. */
export function getNumericIssueType({ attribute, isContinuous }: Axis): "integer" | "real" | undefined {
  if (attribute.optional || attribute.modifiable === false) return undefined;
  if (attribute.type !== "integer") return isContinuous ? "real" : undefined;
  const { min, max, step = 1 } = attribute;
  return step === 1 && Math.max(-min, max) <= MAX_INTEGER_MAGNITUDE ? "integer" : undefined;
}

/**
 * Creates the issue of `type` for `axis`, with items unless `type` can hold the numbers unchanged.
 * @throws InputError If there are too many items.
 */
export function createIssue(axis: Axis, index: number, type: Issue["type"]): Issue {
  const { levelCount } = axis;
  if (type === getNumericIssueType(axis))
    return { axis, index, type, items: [], min: axis.getCode(0), max: axis.getCode(levelCount - 1) };
  if (levelCount > LIMITS.choices) {
    throw new InputError(
      `expected at most ${LIMITS.choices} values for a Genius issue that lists them, got ${levelCount}`,
    );
  }
  const items = Array.from({ length: levelCount }, (_, level) => {
    const code = axis.getCode(level);
    return { code, text: String(axis.decode(code) ?? getAbsenceText(axis)) };
  });
  return { axis, index, type, items, min: 0, max: levelCount - 1 };
}

function getAbsenceText({ attribute }: Axis): string {
  let text = "(absent)";
  while (attribute.type === "choice" && attribute.choices.includes(text)) text = `(${text})`;
  return text;
}

/** Formats the `issue` element with `children`, which are items or an evaluator. */
export function formatIssue({ axis, index, type, min, max }: Issue, children: readonly string[]): string {
  const attributes = { index, name: axis.attribute.name, type, etype: type, vtype: type };
  const bounds = { lowerbound: min, upperbound: max };
  if (type === "real")
    return formatElement("issue", attributes, [formatElement("range", bounds), ...children]);
  return formatElement("issue", { ...attributes, ...(type === "integer" && bounds) }, children);
}

/** Formats the issue's `item` elements, with `evaluations` in a profile. */
export function formatItems({ items }: Issue, evaluations?: readonly number[]): string[] {
  return items.map(({ text }, index) =>
    formatElement("item", {
      index: index + 1,
      value: text,
      ...(evaluations && { evaluation: evaluations[index] }),
    }),
  );
}
