import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { LiveAgent, ownSide } from "../../live/index.ts";
import { formatModule } from "../../training/commands/deploy/module.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { trainPolicy } from "./fixtures.ts";

async function buildBundle(entryPoint: string) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entryPoint],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}
const { text: bundle } = await buildBundle("live/index.ts");

test.each([
  ["live/index.ts", "envs/market/live.ts"],
  ["live/market/index.ts", "envs/offers/live.ts"],
])(
  "the bundle of %s is under 75 kB gzipped, has three packages, and excludes %s",
  async (entryPoint, otherAdapter) => {
    const { text, inputs } = await buildBundle(entryPoint);
    const packages = inputs.flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []);
    expect([...new Set(packages)].sort()).toEqual(["fastest-levenshtein", "seedrandom", "zod"]);
    expect(inputs).not.toContain(otherAdapter);
    expect(gzipSync(text).length).toBeLessThan(75_000);
  },
);

test.each([
  [{ seats: [] }, "seats: expected array to have >=1 items, got []"],
  [{ frame: { name: "offers", rounds: 0 } }, "frame.rounds: expected number to be >=1, got 0"],
  [{ version: 0 }, "version: expected 1, got 0"],
  [{ environment: 3 }, "environment: expected string, got 3"],
  [{ table: [{ state: [0, -1] }] }, "table[0].state[1]: expected int >=0, got -1"],
])(
  "an exported module, which has no zod locale, names the path and the expectation for %j",
  (changes, message) => {
    const scenario = createPieScenario();
    const module = formatModule(bundle, trainPolicy(scenario, { episodes: 5 }), ownSide(scenario));
    const script = `${module.replace(/^export /gm, "")}; Object.assign(policy, changes); createAgent();`;
    expect(() => runInNewContext(script, { changes })).toThrow(message);
  },
);

test("contract.ts has no imports, so an exported module can ship it as types", () => {
  expect(readFileSync("live/contract.ts", "utf8")).not.toMatch(/^import|\bfrom "/m);
});

test("an exported module needs no host globals, and escapes user text", () => {
  const text = `</script>*/"'\`\${1}$&\\\u2028é\n export{a as b};`;
  const plain = createPieScenario();
  const profiles = plain.profiles.with(0, { ...plain.profiles[0], name: text });
  const scenario = { name: text, attributes: [{ ...plain.attributes[0], name: "__proto__" }], profiles };
  const policy = trainPolicy(scenario, { episodes: 20 });
  const module = formatModule(bundle, policy, ownSide(scenario));
  const script = `${module.replace(/^export /gm, "")}
    const agent = createAgent();
    JSON.stringify([agent.side, agent.open({ opens: true }).opening]);`;
  const { opening } = new LiveAgent(policy, scenario).open({ opens: true });
  expect(Object.keys(opening?.object ?? {})).toEqual(["__proto__"]);
  expect(runInNewContext(script)).toBe(JSON.stringify([text, opening]));
  expect(module).not.toContain("</script");
});
