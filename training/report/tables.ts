// Leaderboards as tables for a paper.
import { lookUpByName } from "../../src/errors.ts";
import { MEASURE_NAMES, MEASURES, type Measure } from "../evaluation/measures.ts";
import { formatCount } from "../support/format.ts";
import {
  formatFamilySize,
  formatInterval,
  formatSeedCount,
  getSinglePolicyWarning,
  tabulateFamilyTests,
} from "../tournament/interval-scope.ts";
import type { Leaderboard, LeaderboardRow } from "../tournament/leaderboard.ts";
import { getMeasureInterval, sortRowsByUtility } from "../tournament/leaderboard-summary.ts";

export type TableFormat = keyof typeof FORMATTERS;

interface TextTable {
  readonly caption: string;
  /** The headings, then the rows. A line break in a cell precedes an interval. */
  readonly rows: readonly (readonly string[])[];
  /** The number of left-aligned columns. */
  readonly textColumnCount: number;
}

const FORMATTERS = { markdown: formatMarkdownTable, latex: formatLatexTable };

const LATEX_ESCAPES: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // After a row's `\\`, a bracket or a star would be read as that command's argument.
  "[": "{[}",
  "*": "{*}",
};

/** Formats a leaderboard, and its family of tests if it has one. LaTeX tables need `booktabs` and `graphicx`. */
export function formatLeaderboard(leaderboard: Leaderboard, format: TableFormat = "markdown"): string {
  const formatTable = lookUpByName("format", format, FORMATTERS);
  const { title, agents, scenarios, opponents } = leaderboard;
  const measures = MEASURE_NAMES.filter((measure) => agents.some((row) => row[measure] !== null));
  const scope = `${formatCount(scenarios.length, "scenario")}, ${formatCount(opponents.length, "opponent")} and ${formatSeedCount(leaderboard)}`;
  const sessions = formatCount(agents[0].sessions, "session");
  const tables: TextTable[] = [
    {
      caption: `Means with 95% intervals (${title}), over ${scope}: ${sessions} for each agent. ${getSinglePolicyWarning(leaderboard) ?? ""}`,
      rows: [
        ["agent", ...measures.map((measure) => MEASURES[measure].label)],
        ...sortRowsByUtility(leaderboard).map((row) => [
          replaceControlCharacters(row.name),
          ...measures.map((measure) => formatEstimate(row, measure)),
        ]),
      ],
      textColumnCount: 1,
    },
  ];
  const familySize = formatFamilySize(leaderboard);
  if (familySize !== null) {
    tables.push({
      caption: `Paired tests (${title}), over ${scope}. ${familySize}`,
      rows: tabulateFamilyTests(leaderboard).map((row) => row.map(replaceControlCharacters)),
      textColumnCount: 3,
    });
  }
  return tables
    .map((table) => formatTable({ ...table, caption: replaceControlCharacters(table.caption).trim() }))
    .join("\n");
}

function formatEstimate(row: LeaderboardRow, measure: Measure): string {
  const { format } = MEASURES[measure];
  const [value, interval] = [row[measure], getMeasureInterval(row, measure)];
  if (value === null) return "-";
  return interval === null ? format(value) : `${format(value)}\n(${formatInterval(interval, format)})`;
}

function formatMarkdownTable({ caption, rows: [headings, ...rows], textColumnCount }: TextTable): string {
  const escapeText = (text: string): string => text.replace(/[\\`*_[\]<>|~&$]/g, "\\$&").replace("\n", " ");
  const formatRow = (cells: readonly string[]): string => `| ${cells.map(escapeText).join(" | ")} |`;
  const alignments = headings.map((_, column) => (column < textColumnCount ? "---" : "--:"));
  return [escapeText(caption), "", ...[headings, alignments, ...rows].map(formatRow), ""].join("\n");
}

/** Sets an interval in small type below its value, and scales down a table that is still wider than the text. */
function formatLatexTable({ caption, rows: [headings, ...rows], textColumnCount }: TextTable): string {
  const escapeText = (text: string): string =>
    text.replace(/[\\~^<>|[*&%$#_{}]/g, (character) => LATEX_ESCAPES[character] ?? `\\${character}`);
  const formatCell = (cell: string, column: number): string => {
    const [value, interval] = escapeText(cell)
      .replace(/-(?=\d)/g, () => (column < textColumnCount ? "-" : "$-$"))
      .split("\n");
    return interval === undefined ? value : `\\shortstack[r]{${value}\\\\{\\tiny ${interval}}}`;
  };
  const formatRow = (cells: readonly string[]): string => `${cells.map(formatCell).join(" & ")} \\\\`;
  return [
    "\\begin{table*}",
    "\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}",
    `\\caption{${escapeText(caption)}}`,
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    `\\begin{tabular}{${"l".repeat(textColumnCount).padEnd(headings.length, "r")}}`,
    ...["\\toprule", formatRow(headings), "\\midrule", ...rows.map(formatRow), "\\bottomrule"],
    "\\end{tabular}}",
    "\\end{table*}",
    "",
  ].join("\n");
}

function replaceControlCharacters(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
