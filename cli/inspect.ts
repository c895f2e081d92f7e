import { type Command, InvalidArgumentError } from "commander";
import type { Attribute } from "../src/outcomes/attribute.ts";
import { convertToAmount, formatAmount } from "../src/scenarios/side-units.ts";
import type { InspectedProfile, Inspection } from "../training/commands/inspect.ts";
import { formatCount, formatDecimal } from "../training/support/format.ts";
import { parseList } from "../training/support/lists.ts";
import { formatColumns, printResult } from "./output.ts";
import { parseNumber } from "./run-flags.ts";

interface InspectFlags {
  readonly profiles?: string;
  readonly parties?: number;
  readonly outcome?: unknown;
  readonly json?: boolean;
}

const SOLUTION_LABELS = { nash: "Nash", kalaiSmorodinsky: "Kalai-Smorodinsky", welfare: "welfare" } as const;

/** Adds `negym inspect` to `program`. */
export function addInspectCommand(program: Command): void {
  program
    .command("inspect")
    .description("describe a scenario of offers: its attributes, sides and Pareto front")
    .argument("[scenario]", "a bundled name, a file or a directory", "used-car")
    .option("--profiles <a,b>", "the profiles to use, where the scenario has more")
    .option("--parties <n>", "use the first n usable profiles (default: 2)", parseNumber)
    .option("--outcome <json>", "an object of attribute names to values, for each side to score", parseJson)
    .option("--json", "print one JSON document")
    .action(async (source: string, { profiles, parties, outcome, json }: InspectFlags) => {
      const { inspect } = await import("../training/commands/inspect.ts");
      const result = await inspect(source, {
        profiles: profiles === undefined ? undefined : parseList<never>(profiles),
        parties,
        outcome,
      });
      printResult(json, result, () => formatInspectionLines(result), result.notes);
    });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('Expected JSON, such as {"price": 100}.');
  }
}

function formatInspectionLines(inspection: Inspection): string[] {
  const { name, outcomes, attributes, profiles, available } = inspection;
  const profileRows = profiles.map((side) => [
    side.name,
    formatUtility(side, side.reservation),
    formatDecimal(side.discount),
    formatUtility(side, side.utility),
  ]);
  const hasUtility = profiles[0].utility !== undefined;
  return [
    `${name}: ${outcomes === null ? "infinitely many" : BigInt(outcomes).toLocaleString("en")} outcomes`,
    "",
    ...formatColumns(
      [
        ["attribute", "values"],
        ...attributes.map((attribute) => [attribute.name, formatAttributeValues(attribute)]),
      ],
      2,
    ),
    "",
    ...formatColumns(
      [["side", "reservation", "discount", "utility"], ...profileRows].map((row) =>
        row.slice(0, hasUtility ? 4 : 3),
      ),
    ),
    ...profiles.flatMap((side) =>
      side.units
        ? `For ${side.name}, utility 0 is ${formatUtility(side, 0)} and utility 1, its best deal, is ${formatUtility(side, 1)}.`
        : [],
    ),
    ...(available.length > profiles.length
      ? [
          `${profiles.length > 2 ? "These are" : "This pair is"} from ${available.length} profiles; choose with --profiles from ${available.join(", ")}.`,
        ]
      : []),
    ...formatFrontLines(inspection),
  ];
}

/** Formats a utility in the side's own units, if it has any. */
function formatUtility({ units }: InspectedProfile, utility: number | undefined): string {
  return units && utility !== undefined
    ? formatAmount(units, convertToAmount(units, utility))
    : formatDecimal(utility);
}

/** Formats the domain of `attribute`: its choices, range or fixed value. */
export function formatAttributeValues(attribute: Attribute): string {
  if (attribute.modifiable === false) return `fixed at ${attribute.value}`;
  const optional = attribute.optional ? " (optional)" : "";
  if (attribute.type === "choice") return attribute.choices.join(", ") + optional;
  if (attribute.type === "boolean") return `true, false${optional}`;
  const step = attribute.step ?? (attribute.type === "integer" ? 1 : undefined);
  return `${attribute.min} to ${attribute.max}${step === undefined ? "" : ` by ${step}`}${optional}`;
}

function formatFrontLines(inspection: Inspection): string[] {
  const { pareto, exact, opposition, deals, profiles } = inspection;
  if (pareto === null)
    return [
      "",
      `The other side has no profile, so sessions draw one${inspection.counterpart ? ` for ${inspection.counterpart.name}` : ""}.`,
    ];
  const solutionRows = (Object.keys(SOLUTION_LABELS) as (keyof typeof SOLUTION_LABELS)[]).map((key) => {
    const deal =
      deals[key] === null
        ? `none: no outcome suits ${profiles.length > 2 ? "all" : "both"} sides`
        : JSON.stringify(deals[key]);
    return [
      SOLUTION_LABELS[key],
      ...profiles.map((profile, side) => formatUtility(profile, inspection[key]?.[side])),
      deal,
    ];
  });
  return [
    "",
    `Pareto front: ${formatCount(pareto.length, "point")}, ${exact ? "exact" : "approximate"}. Opposition: ${formatDecimal(opposition)}.`,
    ...formatColumns(
      [["point", ...profiles.map((side) => side.name), "deal"], ...solutionRows],
      profiles.length + 2,
    ),
  ];
}
