import { InvalidArgumentError, Option } from "commander";
import { parseDecimal } from "../src/parsing/decimal.ts";
import { formatDotGroupedError, parseDotGrouped } from "../src/parsing/separators.ts";

/** Creates `--conduct`, whose value is `true` or an object of rules. The library checks the rules. */
export function createConductOption(): Option {
  const description =
    "obey the conduct rules; to change some, list them, as in minGain=500-900,askAgain=false";
  return new Option("--conduct [rules]", description).argParser(parseRules);
}

function parseRules(text: string, previous: unknown): object {
  const entries = text.split(",").map((item) => {
    const [, name, value] = /^\s*(\w+)\s*=(.+)$/.exec(item) ?? [];
    if (name === undefined)
      throw new InvalidArgumentError(`Expected RULE=VALUE with no thousands separator, got "${item}".`);
    const ends = value.split(/(?<=[\d%] ?)-/).map((end) => parseValue(end.trim()));
    return [name, ends.length === 1 ? ends[0] : ends];
  });
  return { ...(previous as object), ...Object.fromEntries(entries) };
}

function parseValue(text: string): string | number | boolean {
  if (parseDotGrouped(text) !== undefined)
    throw new InvalidArgumentError(`Expected a number, but ${formatDotGroupedError(text)}.`);
  return text === "true" || text === "false" ? text === "true" : (parseDecimal(text) ?? text);
}
