import { createUnknownNameError, formatValue } from "../../errors.ts";
import type { Attribute } from "../../outcomes/attribute.ts";
import type { XmlElement } from "../../parsing/xml.ts";

/** A domain's attributes in file order, keyed by the XML `index` that profiles refer to. */
export type GeniusDomain = ReadonlyMap<number, Attribute>;

/** Reads the issues of a `negotiation_template` element. */
export function readDomain(root: XmlElement): GeniusDomain {
  const issues = indexElements(root.getChild("utility_space"), "issue");
  return new Map([...issues].map(([index, issue]) => [index, readAttribute(issue)]));
}

/** Maps `index` to each `tag` element in `parent` and its nested objectives, whose weights are ignored. */
export function indexElements(parent: XmlElement, tag: string): Map<number, XmlElement> {
  const elements = new Map<number, XmlElement>();
  const visitElement = (element: XmlElement): void => {
    if (element.tag === "objective") element.children.forEach(visitElement);
    if (element.tag !== tag) return;
    const index = element.getNumberAttribute("index");
    if (tag === "issue" && elements.has(index)) element.throwError(`two issues have the index ${index}`);
    elements.set(index, element);
  };
  parent.children.forEach(visitElement);
  return elements;
}

/** Reads an issue's bounds. Real issues, and integer issues of early Genius versions, use a `range` child. */
export function readBounds(issue: XmlElement): { min: number; max: number } {
  const boundsElement =
    issue.findAttribute("lowerbound") === undefined ? (issue.findChild("range") ?? issue) : issue;
  return {
    min: boundsElement.getNumberAttribute("lowerbound"),
    max: boundsElement.getNumberAttribute("upperbound"),
  };
}

function readAttribute(issue: XmlElement): Attribute {
  const name = issue.getAttribute("name");
  const type = (issue.findAttribute("type") ?? "discrete").toLowerCase();
  if (type === "integer" || type === "real") return { name, type, ...readBounds(issue) };
  if (type !== "discrete") {
    issue.throwError(
      `issue ${formatValue(name)}: ${createUnknownNameError("type", type, ["discrete", "integer", "real"]).message}`,
    );
  }
  return {
    name,
    type: "choice",
    choices: [...new Set(issue.getChildren("item").map((item) => item.getAttribute("value")))],
  };
}
