/** One item or a list. A string may hold several comma-separated names. */
export type OneOrMany<Item> = Item | readonly Item[];

/** Converts `input` to a list, splitting each string at the commas outside parentheses. */
export function parseList<Item>(input: OneOrMany<string | Item> | undefined): (string | Item)[] {
  const items = (Array.isArray(input) ? input : input === undefined ? [] : [input]) as (string | Item)[];
  return items.flatMap<string | Item>((item) => (typeof item === "string" ? splitAtCommas(item) : [item]));
}

function splitAtCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "(") - Number(character === ")");
    if (character === "," && depth <= 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  const names = parts.map((part) => part.trim()).filter((part) => part !== "");
  // An empty list becomes one empty name, which is then rejected like any unknown name.
  return names.length > 0 ? names : [""];
}
