import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Bound, RectangleGroup, RectanglesDefinition } from "../../utilities/rectangles.ts";
import type { Issue } from "./genius-issues.ts";
import type { NormalizedTerm } from "./genius-terms.ts";
import { formatElement } from "./genius-xml.ts";

/** Formats the `utility` element of a hyper-rectangle profile. All `issues` must be integer issues. */
export function formatNonlinear(issues: readonly Issue[], { root, scale }: RectanglesDefinition): string {
  return formatElement("utility", { maxutility: scale }, [formatGroup(issues, root, 1)]);
}

/**
 * Formats an additive profile as a `utility` element, with one hyper-rectangle for each value of each issue.
 * @throws InputError If there are too many values.
 */
export function formatAdditiveAsNonlinear(
  issues: readonly Issue[],
  terms: readonly NormalizedTerm[],
): string {
  const valueCount = issues.reduce((sum, { axis }) => sum + axis.levelCount, 0);
  if (valueCount > LIMITS.rectangles) {
    throw new InputError(
      `beside a non-linear profile, an additive one needs a rectangle for each value: expected at most ${LIMITS.rectangles} values, got ${valueCount}`,
    );
  }
  const rectangles = issues.flatMap(({ axis, index, min }, issueIndex) =>
    Array.from({ length: axis.levelCount }, (_, level) => {
      const { weight, getScore } = terms[issueIndex];
      return formatElement("hyperRectangle", { utility: weight * getScore(axis.getCode(level)) }, [
        formatElement("INCLUDES", { index, min: min + level, max: min + level }),
      ]);
    }),
  );
  return formatElement("utility", { maxutility: 1 }, [
    formatElement("ufun", { aggregation: "sum" }, rectangles),
  ]);
}

function formatGroup(issues: readonly Issue[], group: RectangleGroup, weight: number): string {
  const elements = [
    ...group.rectangles.map(({ utility, bounds, excludes }) =>
      formatElement(
        "hyperRectangle",
        // In Genius, a rectangle without bounds always applies.
        { utility: excludes && bounds.length === 0 ? 0 : utility },
        bounds.map((bound) =>
          formatBound(excludes ? "EXCLUDES" : "INCLUDES", issues[bound.attribute], bound),
        ),
      ),
    ),
    ...(group.children ?? []).map((child) => formatGroup(issues, child.group, child.weight)),
  ];
  // In Genius, only the sum of no elements is 0.
  return formatElement(
    "ufun",
    { aggregation: elements.length === 0 ? "sum" : group.aggregation, weight },
    elements,
  );
}

function formatBound(tag: string, { index, items, ...range }: Issue, bound: Bound): string {
  const isInside = ({ code }: Issue["items"][number]) => code >= bound.min && code <= bound.max;
  const [min, max] =
    items.length > 0
      ? [items.findIndex(isInside), items.findLastIndex(isInside)]
      : [Math.ceil(Math.max(range.min, bound.min)), Math.floor(Math.min(range.max, bound.max))];
  // An empty bound may have limits that do not fit in a Java `int`.
  return formatElement(tag, min > max ? { index, min: 1, max: 0 } : { index, min, max });
}
