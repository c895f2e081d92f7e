import { formatValue } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import type { AdditiveDefinition, Term } from "../../utilities/additive.ts";
import type { RectanglesDefinition } from "../../utilities/rectangles.ts";
import type { Profile } from "../scenario.ts";
import { encodeBid, encodeValue, findIssueIndex } from "../self-contained.ts";
import { unwrapObject } from "./unwrap.ts";

interface UtilityRow {
  /** One per issue of the group; `undefined` for a null value, which matches only a partial bid. */
  readonly codes: readonly (number | undefined)[];
  readonly utility: number;
}

interface IssueGroup {
  readonly issueIndices: readonly number[];
  /** Keyed by the joined codes. A combination without a row has utility 0. */
  readonly rows: ReadonlyMap<string, UtilityRow>;
}

/** The tolerance for floating-point error in a sum of utilities. */
const ROUNDING_ERROR = 1e-9;

/** Reads a `SumOfGroupsUtilitySpace`: disjoint groups of issues, each with a table of value combinations. */
export function readSumOfGroups(
  body: Field,
  space: OutcomeSpace,
  reservationBid: Field | undefined,
): Pick<Profile, "utility" | "reservation"> {
  const parts = body.get("partUtilities");
  const groups = parts.getEntries().map(([, part]) => readGroup(unwrapObject(part), space));
  validateGroups(parts, groups, space);
  const bid = reservationBid && encodeBid(reservationBid, space);
  const isAdditive =
    groups.length === space.axes.length &&
    space.axes.every(({ levelCount: levels }) => levels <= LIMITS.choices);
  return {
    utility: isAdditive ? buildAdditive(groups, space) : buildRectangles(groups),
    reservation: bid ? groups.reduce((sum, group) => sum + evaluateGroup(group, bid), 0) : 0,
  };
}

function readGroup(part: Field, space: OutcomeSpace): IssueGroup {
  const issues = part.get("issues").getItems();
  if (issues.length === 0) part.get("issues").throwError("expected at least 1 issue, got 0");
  const issueIndices = issues.map((name) => findIssueIndex(name, space));
  // The Python port capitalises the key.
  const rows = (part.getOptional("utilsList") ?? part.get("utilslist")).getItems().map((row): UtilityRow => {
    const values = row.get("values").getItems();
    if (values.length !== issues.length)
      row
        .get("values")
        .throwError(`expected ${issues.length} values, one for each issue, got ${values.length}`);
    return {
      codes: values.map((value, column) =>
        value.value === null ? undefined : encodeValue(value, issueIndices[column], space),
      ),
      utility: row.get("util").getNumberInRange(0, 1),
    };
  });
  return { issueIndices, rows: new Map(rows.map((row) => [row.codes.join(), row])) };
}

/** Applies GeniusWeb's own checks. */
function validateGroups(parts: Field, groups: readonly IssueGroup[], { axes }: OutcomeSpace): void {
  const groupedIndices = groups.flatMap(({ issueIndices }) => issueIndices);
  axes.forEach(({ attribute }, index) => {
    const groupCount = groupedIndices.filter((other) => other === index).length;
    if (groupCount !== 1)
      parts.throwError(`issue ${formatValue(attribute.name)} must be in exactly 1 group, got ${groupCount}`);
  });
  const maxUtility = groups.reduce(
    (sum, { rows }) => sum + rows.values().reduce((max, { utility }) => Math.max(max, utility), 0),
    0,
  );
  if (maxUtility > 1 + ROUNDING_ERROR)
    parts.throwError(`the maximum utility must be at most 1, got ${maxUtility}`);
}

function evaluateGroup({ issueIndices, rows }: IssueGroup, bid: ReadonlyMap<number, number>): number {
  return rows.get(issueIndices.map((index) => bid.get(index)).join())?.utility ?? 0;
}

/** Converts single-issue groups to an additive utility, whose Pareto front is exact at any size. */
function buildAdditive(groups: readonly IssueGroup[], { axes }: OutcomeSpace): AdditiveDefinition {
  const terms = groups
    .toSorted((a, b) => a.issueIndices[0] - b.issueIndices[0])
    .map(({ rows }, index): Term => {
      const codes = Array.from({ length: axes[index].levelCount }, (_, level) => axes[index].getCode(level));
      return { weight: 1, scores: codes.map((code) => [code, rows.get(String(code))?.utility ?? 0]) };
    });
  return { type: "additive", terms };
}

/** Converts each row to a rectangle that contains one combination of the group's values. */
function buildRectangles(groups: readonly IssueGroup[]): RectanglesDefinition {
  const rectangles = groups.flatMap(({ issueIndices, rows }) =>
    [...rows.values()].flatMap(({ codes, utility }) => {
      if (utility === 0 || !codes.every((code) => code !== undefined)) return [];
      const bounds = codes.map((code, column) => ({ attribute: issueIndices[column], min: code, max: code }));
      return [{ utility, bounds }];
    }),
  );
  return { type: "rectangles", root: { aggregation: "sum", rectangles }, scale: 1 };
}
