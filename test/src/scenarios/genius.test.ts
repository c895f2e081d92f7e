import { describe, expect, test } from "vitest";
import { computeUtilities, GENIUS, GENIUS_DOMAIN, GENIUS_PROFILE, readFiles } from "./fixtures.ts";

const deal = { dish: "soup", guests: 4, hours: 4 };
const readEditedProfile = (original: string | RegExp, replacement: string) =>
  readFiles({ ...GENIUS, "a.xml": GENIUS_PROFILE.replace(original, replacement) }, ["a"]);

describe("additive profiles", () => {
  test.each([
    [deal, 0.5 * 0.25 + 0.3 * 0.4 + 0.1 * 0.5],
    [{ dish: "café", guests: 12, hours: 0 }, 0.9],
    [{ dish: "fish & chips", guests: 10, hours: 7.5 }, 0.5 * 0.5 + 0.3],
  ])("use unnormalised weights, and clamp linear evaluators: %o", async (offer, utility) => {
    expect(computeUtilities((await readFiles(GENIUS)).scenario, offer)[0]).toBeCloseTo(utility, 12);
  });

  test.each([
    ["the sum is capped at 1", 'index="3" value="0.5"', 'index="3" value="5"', 1],
    ["the last duplicate value is used", "</issue>", '<item value="soup" evaluation="8"/></issue>', 0.67],
    [
      "nested items are ignored",
      "</issue>",
      '<similarity_function><item value="soup" evaluation="99"/></similarity_function></issue>',
      0.295,
    ],
    ["tiny evaluations score 0", /evaluation="(\d)"/g, 'evaluation="$1e-7"', 0.17],
    ["an integer evaluator's origin is the profile's lowerbound", 'lowerbound="2"', 'lowerbound="0"', 0.355],
    [
      "a constant evaluator returns parameter0",
      'ftype="linear" parameter0="1.5"',
      'ftype="constant" parameter0="1"',
      0.345,
    ],
    [
      "a triangle peaks at parameter2",
      /ftype=.*"/,
      'ftype="triangular" parameter0="0" parameter1="7" parameter2="2"',
      0.305,
    ],
    [
      "a triangle may have a vertical side",
      /ftype=.*"/,
      'ftype="triangular" parameter0="4" parameter1="7" parameter2="4"',
      0.345,
    ],
    ["objectives may be missing", /<\/?objective[^>]*>/g, "", 0.295],
    ["XML attributes need no separating space", '"soup" evaluation', '"soup"evaluation', 0.295],
    ["a comment may precede the declaration", /^/, '<!-- mine -->\n<?xml version="1.0"?>\n', 0.295],
    ["references are resolved", /café(.*\n.*)&/, "caf&#233;$1&amp;", 0.295],
  ])("%s", async (_, original, replacement, utility) => {
    expect(computeUtilities((await readEditedProfile(original, replacement)).scenario, deal)).toEqual([
      utility,
    ]);
  });

  test.each([
    ["0.8", 0.8],
    ["0", 1],
    ["-1", 1],
    ["1.5", 1],
    ["s", 1],
  ])("a discount of %s means %d", async (text, discount) => {
    const { scenario } = await readEditedProfile('"0.8"', `"${text}"`);
    expect(scenario.profiles[0]).toMatchObject({ discount, reservation: 0.25 });
  });
});

test.each([
  [{ guests: 4, hours: 2 }, (4 + 2 * 3) / 20],
  [{ guests: 3, hours: 2.01 }, 0],
  [{ guests: 11, hours: 0 }, (1 + 2 * 3) / 20],
  [{ guests: 11, hours: 8 }, 1],
])("rectangles have inclusive bounds, weighted children and a cap: %o", async (offer, utility) => {
  const { scenario } = await readFiles(GENIUS, ["b"]);
  expect(computeUtilities(scenario, { dish: "soup", ...offer })).toEqual([utility]);
  expect(scenario.profiles[0]).toMatchObject({ reservation: 0, discount: 1 });
});

test.each([
  [
    'evaluation="8"',
    'evaluation="8,5"',
    'a.xml, line 5: the evaluation of <item> must be a number, got "8,5"',
  ],
  ['value="café"', 'value="cafe"', 'a.xml, line 3: issue "dish" has no evaluation of "café"'],
  ['<weight index="3" value="0.5"/>', "", 'a.xml, line 3: issue "dish" (index 3) has no weight'],
  ['<issue index="6"', '<issue index="7"', "a.xml, line 10: the domain has no issue with the index 7"],
  ['"linear"', '"linaer"', 'a.xml, line 10: unknown ftype "linaer"; did you mean "linear"?'],
  [/<reservation.*/s, "", "a.xml, line 15: the file ends before its tags are closed"],
  ["</issue>", "", "a.xml, line 14: malformed XML: Expected closing tag 'issue'"],
  ["</issue>", `${"<a>".repeat(500)}${"</a>".repeat(500)}</issue>`, "a.xml: malformed XML"],
])("an error names the file, line and cause: %s", async (original, replacement, message) => {
  await expect(readEditedProfile(original, replacement)).rejects.toThrow(message);
});

describe("a Genius directory", () => {
  const blank = GENIUS_PROFILE.replace(/ evaluation="\d"|<evaluator[^>]*>/g, "");
  const uncertain = GENIUS_PROFILE.replace("<utility_space", '<utility_space type="UNCERTAIN"');
  const constraint = GENIUS_PROFILE.replace("<utility_space", '<utility_space type="constraint"');
  const readProfileNames = async (...args: Parameters<typeof readFiles>) =>
    (await readFiles(...args)).scenario.profiles.map(({ name }) => name);

  test("selects the requested profiles, or the first two in code-unit order", async () => {
    const files = { ...GENIUS, "Z.xml": GENIUS_PROFILE, "pareto.xml": "0.5, 1.0" };
    expect(await readFiles(files)).toMatchObject({
      available: ["Z.xml", "a.xml", "b.xml"],
      notes: ["sample: playing the profiles Z.xml and a.xml; left out b.xml. Choose others with --profiles"],
    });
    expect((await readFiles(files, ["a", "b"])).notes).toEqual([]);
    expect(await readProfileNames(files)).toEqual(["Z.xml", "a.xml"]);
    expect(await readProfileNames(files, ["b", "a.xml"])).toEqual(["b.xml", "a.xml"]);
    await expect(readFiles(files, ["a", "bb"])).rejects.toThrow(
      'sample: unknown profile "bb"; did you mean "b"?',
    );
    await expect(readFiles(files, ["a", "a.xml"])).rejects.toThrow("chosen twice");
  });

  test.each([
    [blank, /blank/],
    [blank.replaceAll("<item ", '<item evaluation="null" '), /blank/],
    [constraint, /constraint/],
    [GENIUS_PROFILE.slice(0, 200), /malformed|ends before/],
    ["", /malformed/],
  ])(
    "skips an unusable profile, and reports the reason if the default pair changes (%#)",
    async (text, reason) => {
      expect((await readFiles({ ...GENIUS, "0.xml": text })).notes).toEqual([
        expect.stringMatching(reason),
        expect.stringContaining("left out 0.xml (unusable)"),
      ]);
      expect(await readFiles({ ...GENIUS, "c.xml": text })).toMatchObject({
        available: ["a.xml", "b.xml"],
        notes: [expect.stringContaining("left out c.xml (unusable)")],
      });
      await expect(readFiles({ ...GENIUS, "c.xml": text }, ["a", "c"])).rejects.toThrow(reason);
    },
  );

  test("falls back to a blank profile, but not to an unsupported one", async () => {
    const { scenario, notes } = await readFiles({ ...GENIUS, "b.xml": blank });
    expect(computeUtilities(scenario, deal)).toEqual([0.295, 0]);
    expect(notes).toEqual([expect.stringMatching(/using b\.xml: the profile is blank/)]);
    await expect(readFiles({ ...GENIUS, "b.xml": constraint })).rejects.toThrow(
      "b.xml: constraint profiles are not supported",
    );
  });

  test("an UNCERTAIN profile has its full utility and a note, and comes last in the default pair", async () => {
    const { scenario, notes } = await readFiles({ ...GENIUS, "b.xml": uncertain });
    expect(computeUtilities(scenario, deal)).toEqual([0.295, 0.295]);
    expect(scenario.profiles[1].reservation).toBe(0.25);
    expect(notes).toEqual([expect.stringMatching(/^b\.xml: .*UNCERTAIN; its agent sees the full utility/)]);
    expect(await readProfileNames({ ...GENIUS, "0.xml": uncertain })).toEqual(["a.xml", "b.xml"]);
    expect(await readProfileNames({ ...GENIUS, "0.xml": uncertain }, ["0", "b"])).toEqual(["0.xml", "b.xml"]);
  });

  test("uses the last value of a duplicate XML attribute", async () => {
    const repeated = {
      ...GENIUS,
      "domain.xml": GENIUS["domain.xml"].replace('type="integer"', 'type="real" type = "integer"'),
      "a.xml": GENIUS_PROFILE.replace('evaluation="2"', `evaluation='7' evaluation="2"`),
    };
    expect(await readFiles(repeated)).toEqual(await readFiles(GENIUS));
  });

  test("requires exactly one domain and at least one profile", async () => {
    await expect(readFiles({ "a.xml": GENIUS_PROFILE })).rejects.toThrow("sample: no domain file found");
    await expect(readFiles({ "d.xml": GENIUS_DOMAIN })).rejects.toThrow("sample: no profile found");
    await expect(readFiles({ ...GENIUS, "e.xml": GENIUS_DOMAIN })).rejects.toThrow("are both domains");
    await expect(readFiles({ ...GENIUS, "domain.xml": "<negot" })).rejects.toThrow("domain.xml, line 1");
  });
});
