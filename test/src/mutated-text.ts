import * as fc from "fast-check";

const EDGE_CASE_TOKENS = [
  "",
  "0",
  "-1",
  "-0",
  "1e308",
  "1e-320",
  ".inf",
  "NaN",
  "null",
  "__proto__",
  "constructor",
  "[]",
  "{}",
  "*a",
  "&a",
  "? ",
  "<",
  '"',
  "\n",
  "[a: b]",
];

/** Generates copies of `text` with up to three tokens replaced by an edge case, another token or random text. */
export function createMutatedTextArbitrary(text: string): fc.Arbitrary<string> {
  const tokens = text.match(/[\w.-]+|\s+|./gs) ?? [""];
  const token = fc.oneof(
    fc.constantFrom(...EDGE_CASE_TOKENS),
    fc.nat(tokens.length - 1).map((index) => tokens[index]),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  return fc.array(fc.tuple(fc.nat(), token), { minLength: 1, maxLength: 3 }).map((edits) => {
    const mutated = [...tokens];
    for (const [index, token] of edits) mutated[index % tokens.length] = token;
    return mutated.join("");
  });
}
