import { createUnknownNameError } from "../../errors.ts";
import type { XmlElement } from "../../parsing/xml.ts";
import type { Bound, Rectangle, RectangleGroup, RectanglesDefinition } from "../../utilities/rectangles.ts";
import type { GeniusDomain } from "./domain.ts";

const AGGREGATIONS = ["sum", "min", "max"] as const;

/** Reads a hyper-rectangle profile. As in Genius, the weight of the root `ufun` is ignored. */
export function readNonlinear(root: XmlElement, domain: GeniusDomain): RectanglesDefinition {
  const utility = (root.findChild("objective") ?? root).getChild("utility");
  return {
    type: "rectangles",
    root: readGroup(utility.getChild("ufun"), domain),
    scale: utility.getNumberAttribute("maxutility"),
  };
}

function readGroup(ufun: XmlElement, domain: GeniusDomain): RectangleGroup {
  const name = (ufun.findAttribute("aggregation") ?? "sum").toLowerCase();
  return {
    aggregation:
      AGGREGATIONS.find((aggregation) => aggregation === name) ??
      ufun.throwError(createUnknownNameError("aggregation", name, AGGREGATIONS).message),
    rectangles: ufun.getChildren("hyperRectangle").map((rectangle) => readRectangle(rectangle, domain)),
    children: ufun
      .getChildren("ufun")
      .map((child) => ({ weight: child.getNumberAttribute("weight", 1), group: readGroup(child, domain) })),
  };
}

function readRectangle(element: XmlElement, domain: GeniusDomain): Rectangle {
  const excludes = element.findChild("EXCLUDES") !== undefined;
  if (excludes && element.findChild("INCLUDES"))
    element.throwError("a rectangle cannot mix INCLUDES and EXCLUDES");
  return {
    utility: element.getNumberAttribute("utility") * element.getNumberAttribute("weight", 1),
    bounds: element.getChildren(excludes ? "EXCLUDES" : "INCLUDES").map((bound) => readBound(bound, domain)),
    excludes,
  };
}

function readBound(element: XmlElement, domain: GeniusDomain): Bound {
  const index = element.getNumberAttribute("index");
  const { type } = domain.get(index) ?? element.throwError(`the domain has no issue with the index ${index}`);
  if (type === "choice")
    element.throwError(`a bound needs an integer or real issue, and index ${index} is discrete`);
  return {
    attribute: [...domain.keys()].indexOf(index),
    min: element.getNumberAttribute("min"),
    max: element.getNumberAttribute("max"),
  };
}
