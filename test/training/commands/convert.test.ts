import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import { convert } from "../../../training/commands/convert.ts";
import { listBundledScenarios, loadScenario } from "../../../training/setup/scenario-loader.ts";
import { createTemporaryDirectoryFactory, readDirectoryContents } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();

/** Lists the utilities of about 500 outcomes, at even intervals of each side's ranking. */
function sampleUtilities({ attributes, profiles }: Scenario): number[][] {
  const space = new OutcomeSpace(attributes);
  return profiles.map((profile) => {
    const { index } = new Preferences(space, profile);
    return Array.from({ length: 501 }, (_, i) => index.utilityAt(Math.round((i * (index.size - 1)) / 500)));
  });
}

/** The formats and bundled scenarios whose utilities do not fit, with the first such profile. */
const UNSUPPORTED = [
  ["geniusweb", "office-lease", "tenant"],
  ["negmas", "office-lease", "tenant"],
  ["genius", "supply-contract", "factory"],
  ["geniusweb", "supply-contract", "factory"],
  ["negmas", "supply-contract", "factory"],
] as const;

describe.for(["genius", "geniusweb", "negmas", "yaml"] as const)("%s", (format) => {
  const names = listBundledScenarios().map(({ name }) => name);
  test.for(names.filter((name) => !UNSUPPORTED.some((entry) => entry[0] === format && entry[1] === name)))(
    "%s reads back with the same utilities",
    async (name) => {
      const out = createDirectory();
      await convert(name, { format, out });
      const [original, copy] = [(await loadScenario(name)).scenario, (await loadScenario(out)).scenario];
      expect(sampleUtilities(copy)).toEqual(
        sampleUtilities(original).map((utilities) => utilities.map((utility) => expect.closeTo(utility, 9))),
      );
    },
  );
});

test("each scenario of a directory gets its own subdirectory, whatever its name", async () => {
  const [source, out] = [createDirectory(), createDirectory()];
  const body = "attributes: { x: boolean }\nparties: { a: { preferences: { x: { prefer: true } } } }";
  for (const [index, name] of ["../up", "Deal", "deal", "con"].entries())
    writeFileSync(join(source, `${index}.yaml`), `name: ${name}\n${body}`);
  await convert(source, { format: "yaml", out });
  expect(readdirSync(out).sort()).toEqual(["-up", "Deal", "con_", "deal-2"]);
});

test("profiles selects the sides and their order", async () => {
  const out = createDirectory();
  await convert("generated:1", { format: "yaml", out, profiles: "b,a" });
  expect((await loadScenario(out)).scenario.profiles.map(({ name }) => name)).toEqual(["b", "a"]);
});

test("an existing file stops the conversion before any write, unless force is set", async () => {
  const out = createDirectory();
  const [{ files }] = (await convert("generated:2", { format: "yaml", out: join(out, "generated-2") }))
    .scenarios;
  writeFileSync(files[0], "edited");
  await expect(convert("generated:1-2", { format: "yaml", out })).rejects.toThrow("replace it with --force");
  expect([readdirSync(out), readFileSync(files[0], "utf8")]).toEqual([["generated-2"], "edited"]);
  await convert("generated:1-2", { format: "yaml", out, force: true });
  expect((await loadScenario(files[0])).scenario.name).toBe("generated:2");
});

test.for(["genius", "yaml"] as const)("force never changes an input in the format %s", async (format) => {
  const [directory, link] = [createDirectory(), join(createDirectory(), "link")];
  const [{ profileFiles }] = (await convert("used-car", { format, out: directory })).scenarios;
  symlinkSync(directory, link);
  const contents = readDirectoryContents(directory);
  for (const source of [directory, profileFiles[0]])
    await expect(convert(source, { format, out: link, force: true })).rejects.toThrow("the input");
  await expect(convert(directory, { format: "negmas", out: directory })).rejects.toThrow("the input");
  expect(readDirectoryContents(directory)).toEqual(contents);
});

test("a lost discount and another scenario's files are warnings", async () => {
  const out = createDirectory();
  await convert("used-car", { format: "yaml", out });
  const { notes } = await convert("fresh-produce", { format: "geniusweb", out });
  expect(notes.join()).toMatch(/fresh-produce: .*discount.*also contains "scenario.yaml"/);
});

test("an unknown format gets a suggestion", async () => {
  await expect(
    convert("used-car", { format: "negmass" as "negmas", out: createDirectory() }),
  ).rejects.toThrow('unknown format "negmass"; did you mean "negmas"?');
});

test.for(UNSUPPORTED)(
  "%s refuses the non-linear utility of %s, and nothing is written",
  async ([format, name, profile]) => {
    const out = createDirectory();
    await expect(convert(name, { format, out })).rejects.toThrow(
      `profile "${profile}": expected an additive utility`,
    );
    expect(readdirSync(out)).toEqual([]);
  },
);

test.for([
  "unknown",
  "{ name: supplier, walk-away: 0.2 to 0.4, discount: 0.9 }",
  `
  preferences:
    price: { weight: 3 to 6, prefer: higher }
    delivery: { scores: { slow: 10, fast: 1e-7 to 3 } }
    insured: { weight: 0 }
    extra: { prefer: true, absent: 0 to 0.5 }`,
])("yaml keeps counterpart %#, and another format warns that it omits it", async (counterpart) => {
  const [source, out] = [join(createDirectory(), "deal.yaml"), createDirectory()];
  writeFileSync(
    source,
    `attributes:
  price: { min: 1, max: 9 }
  delivery: [slow, fast]
  insured: boolean
  extra: { type: boolean, optional: true }
  colour: [red, blue]
parties: { buyer: { preferences: { price: { prefer: lower } } } }
counterpart: ${counterpart}`,
  );
  expect((await convert(source, { format: "yaml", out })).notes).toEqual([]);
  expect((await loadScenario(out)).scenario).toEqual((await loadScenario(source)).scenario);
  expect((await convert(source, { format: "negmas", out: createDirectory() })).notes).toEqual([
    "deal: only the format yaml stores the key counterpart, so it is omitted",
  ]);
});
