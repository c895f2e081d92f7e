import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { report } from "../../../training/commands/report.ts";
import { sweep } from "../../../training/commands/sweep.ts";
import { getPaletteColour } from "../../../training/report/figure.ts";
import { renderFigureFiles } from "../../../training/report/figure-files.ts";
import { createRunContent } from "../../../training/report/page.ts";
import { createUtilityView } from "../../../training/report/sections/leaderboards.ts";
import { measureText } from "../../../training/report/svg/elements.ts";
import { renderSvg } from "../../../training/report/svg/figure.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";
import { createRunRecord, INJECTION_TEXT } from "./records.ts";

const createDirectory = createTemporaryDirectoryFactory();
const LABELS = { title: "Scores", notes: [] };

function listElements(svg, name) {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    htmlEntities: true,
    parseTagValue: false,
  });
  return parser.parse(svg).svg.g.flatMap((group) => group[name] ?? []);
}

test("a mark stands at the tick of its value, in the row of its name", () => {
  const rows = [0.2, 0.6].map((utility, i) => ({
    name: `agent ${i}`,
    utility,
    interval: [utility - 0.1, utility + 0.1],
  }));
  const svg = renderSvg(
    createUtilityView(rows, () => "#000000"),
    LABELS,
  );
  const findText = (content) => listElements(svg, "text").find((text) => text["#text"] === content);
  const circles = listElements(svg, "circle");
  expect(circles).toHaveLength(2);
  for (const [i, { cx, cy }] of circles.entries()) {
    expect(cx).toBe(findText(`${rows[i].utility}`).x);
    expect(Math.abs(cy - findText(rows[i].name).y)).toBeLessThan(6);
  }
  expect(findText("mean utility")).toBeDefined();
});

test("a long or hostile name stays whole, and stays text", () => {
  const name = `${INJECTION_TEXT} \uFFFF & more`;
  const svg = renderSvg(
    createUtilityView([{ name, utility: 1, interval: null }], () => "#000000"),
    { title: name, notes: [name] },
  );
  expect(XMLValidator.validate(svg)).toBe(true);
  expect(svg).not.toMatch(/<(img|a|script)|\uFFFF/);
  const rowLabel = listElements(svg, "text").filter((text) => text["text-anchor"] === "end");
  expect(
    rowLabel
      .map((text) => text["#text"])
      .join("")
      .replaceAll(" ", ""),
  ).toBe(name.replace(/[ \uFFFF]/g, ""));
});

test("every chart of a report becomes a well-formed figure with finite coordinates", () => {
  const content = createRunContent(createRunRecord());
  const files = renderFigureFiles(content);
  for (const stem of [
    "leaderboard",
    "learning-curve-own-utility",
    "utility-by-opponent",
    "a-session",
    "concession",
    "policy",
  ])
    expect([...files.keys()]).toContainEqual(expect.stringMatching(new RegExp(`^${stem}[\\w-]*\\.svg$`)));
  for (const svg of files.values()) {
    expect(XMLValidator.validate(svg)).toBe(true);
    expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  }
});

test("a leaderboard's figure states its sample, and what its intervals cover", () => {
  const files = renderFigureFiles(createRunContent(createRunRecord()));
  const [, svg] = [...files].find(([name]) => name.startsWith("leaderboard"));
  const text = listElements(svg, "text")
    .map((line) => line["#text"])
    .join(" ");
  expect(text).toMatch(/sessions for each agent, on .+, against .+ Intervals .*sessions alone/);
});

test("an axis title does not extend into the legend", () => {
  const view = createUtilityView([{ name: "a", utility: 1, interval: null }], () => "#000000");
  const text = "a title that is longer than one row";
  const layout = { ...view.layout, yaxis: { ...view.layout.yaxis, title: { text } } };
  const title = listElements(renderSvg({ ...view, layout }, LABELS), "text").find(
    (line) => line["#text"] === text,
  );
  expect(Number(title.y)).toBeGreaterThanOrEqual(measureText(text).width / 2);
});

test("forty legend entries have forty colours", () => {
  expect(new Set(Array.from({ length: 40 }, (_, i) => getPaletteColour(i))).size).toBe(40);
});

test("figures and tables replace no file without force, and then none is written", async () => {
  const [directory, out] = [createDirectory(), createDirectory()];
  writeFileSync(join(directory, "run.json"), JSON.stringify(createRunRecord()));
  const { files } = await report(directory, { tables: out });
  expect(files.map((file) => file.split(".").at(-1)).slice(0, 2)).toEqual(["md", "tex"]);
  writeFileSync(files[1], "edited");
  const figures = join(out, "figures");
  await expect(report(directory, { tables: out, figures })).rejects.toThrow("the file exists");
  expect([readFileSync(files[1], "utf8"), existsSync(figures)]).toEqual(["edited", false]);
});

test("a sweep over rewards compares them in one figure, and links to its points' reports", async () => {
  const out = createDirectory();
  const options = {
    episodes: 100,
    rounds: 4,
    sessions: 1,
    seeds: 2,
    opponents: "linear",
    holdOutOpponents: "none",
  };
  await sweep("train", { ...options, out, sweep: { reward: ["utility", "paper"] } });
  const links = [...readFileSync(join(out, "report.html"), "utf8").matchAll(/href="(sweep-points[^"]+)"/g)];
  expect(links.map(([, url]) => existsSync(join(out, url)))).toEqual([true, true]);
  await report(out, { figures: join(out, "figures") });
  const texts = listElements(readFileSync(join(out, "figures", "effect-of-an-option.svg"), "utf8"), "text");
  expect(texts.map((text) => text["#text"])).toEqual(expect.arrayContaining(["utility", "paper", "reward"]));
});
