import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createRunRecord, INJECTION_TEXT, overrideLeaderboard } from "../training/report/records.ts";
import { launchChromium } from "./chromium.ts";

const MAIN = resolve("dist/cli/main.js");
const cwd = mkdtempSync(join(tmpdir(), "report-system-"));
/** Network requests, console errors, exceptions and dialogs. A report must cause none. */
const browserErrors: string[] = [];
let browser: Browser;

beforeAll(async () => {
  browser = await launchChromium();
}, 60_000);
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  expect(browserErrors.splice(0)).toEqual([]);
});
afterAll(async () => {
  await browser?.close();
  rmSync(cwd, { recursive: true });
});

/** Runs a command, and returns the path of the report that it wrote. */
function runNegym(commandLine: string): string {
  const output = execFileSync(process.execPath, [MAIN, ...commandLine.split(" "), "--json"], {
    cwd,
    encoding: "utf8",
  });
  return join(cwd, JSON.parse(output).report);
}

function writeReport(name: string, record: object): string {
  mkdirSync(join(cwd, name));
  writeFileSync(join(cwd, name, "run.json"), JSON.stringify(record));
  return runNegym(`report ${name}`);
}

async function openReport(path: string, width = 1280): Promise<Page> {
  const url = pathToFileURL(path).href;
  const page = await browser.newPage({ viewport: { width, height: 900 }, offline: true });
  page.on("request", (request) => {
    if (request.url() !== url && !/^(data|blob):/.test(request.url())) browserErrors.push(request.url());
  });
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && browserErrors.push(message.text()),
  );
  page.on("pageerror", (error) => browserErrors.push(error.message));
  page.on("dialog", (dialog) => {
    browserErrors.push(dialog.message());
    return dialog.dismiss();
  });
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

/** Waits until every chart has drawn data, and returns each chart's section id. */
async function getDrawnChartSections(page: Page): Promise<string[]> {
  const marks = '.cartesianlayer :is(.point, .js-line[d*="L"], image[href^="data:"], image[*|href^="data:"])';
  for (const plot of await page.locator(".plot").all())
    await plot.locator(marks).first().waitFor({ state: "attached" });
  return page.locator(".plot").evaluateAll((plots) => plots.map((plot) => plot.closest("section")?.id ?? ""));
}

/** Moves the mouse to a plot's first marker, to the second vertex of its first line, or into its heat map. */
async function hoverOverData(page: Page, plot: Locator): Promise<void> {
  const mark = plot.locator(".cartesianlayer :is(.point, .js-line, image)").first();
  await mark.scrollIntoViewIfNeeded();
  const [x, y] = await mark.evaluate((element) => {
    if (element instanceof SVGPathElement && element.matches(".js-line")) {
      const [, x, y] = /L([\d.]+),([\d.]+)/.exec(element.getAttribute("d") ?? "") ?? [];
      const point = new DOMPoint(Number(x), Number(y)).matrixTransform(element.getScreenCTM() ?? undefined);
      return [point.x, point.y];
    }
    const box = element.getBoundingClientRect();
    return [box.x + 0.45 * box.width, box.y + 0.45 * box.height];
  });
  await page.mouse.move(x, y, { steps: 2 });
}

const OFFERS_CHART_SECTIONS = [
  "leaderboard",
  ...Array(5).fill("learning"),
  "heat-map",
  "session",
  "concessions",
  "policy",
];
/** A synthetic record also has the charts of environments other than `offers`. */
const SYNTHETIC_CHART_SECTIONS = OFFERS_CHART_SECTIONS.toSpliced(-1, 0, "usage", "usage", "arguments");

test("a training run's report draws every chart, and every picker updates its chart", async () => {
  const path = runNegym(
    "train --reward utility,paper --scenario generated:1-2 --seeds 2 --episodes 3000 --sessions 2",
  );
  const page = await openReport(path);
  // Each of the three held-out leaderboards has a chart too.
  const chartSections = [...Array(3).fill("leaderboard"), ...OFFERS_CHART_SECTIONS];
  expect(await getDrawnChartSections(page)).toEqual(chartSections);
  expect(await page.locator("h1").innerText()).toMatch(
    /^learned \(\w+\) (beats|leads|trails|loses to) \S+ by/,
  );
  const pickers = await page.locator("select:visible").all();
  expect(pickers).toHaveLength(10);
  for (const picker of pickers) {
    const plot = picker.locator("xpath=ancestor::figure").locator(".plot");
    const getPlotData = () => plot.evaluate((element) => JSON.stringify(Reflect.get(element, "data")));
    const before = await getPlotData();
    const lastIndex = (await picker.locator("option").count()) - 1;
    // Changing one picker can move another to its last option.
    const selectedIndex = await picker.evaluate((element: HTMLSelectElement) => element.selectedIndex);
    await picker.selectOption({ index: selectedIndex === lastIndex ? 0 : lastIndex });
    expect(await getPlotData()).not.toBe(before);
  }
  expect(await getDrawnChartSections(page)).toEqual(chartSections);
  expect(runNegym("report")).toBe(path);
});

test("a chart's one button saves it as an image", async () => {
  const page = await openReport(writeReport("image", createRunRecord()));
  const buttons = page.locator("#policy .modebar-btn");
  expect(await buttons.count()).toBe(1);
  const [download] = await Promise.all([page.waitForEvent("download"), buttons.dispatchEvent("click")]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(
    /^<svg.*Policy actions by state.*agent 0.*<\/svg>$/s,
  );
  expect(download.suggestedFilename()).toMatch(/^policy-actions-by-state-.+\.svg$/);
});

test("a league's report fits a phone, and shows a forfeit", async () => {
  const throwStatement = `throw new Error(${JSON.stringify(INJECTION_TEXT)})`;
  writeFileSync(
    join(cwd, "cheat.mjs"),
    `export default { create: () => ({ respond() { ${throwStatement}; } }) };`,
  );
  const page = await openReport(
    runNegym("bench --agents league,cheat.mjs --opponents league --sessions 1"),
    375,
  );
  expect(await getDrawnChartSections(page)).toEqual(["leaderboard", "heat-map", "session", "concessions"]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  expect(await page.locator("header").innerText()).toContain("cheat.mjs forfeited");
  expect(await page.locator("#leaderboard .alert").innerText()).toContain(INJECTION_TEXT);
});

test("a scenario's names are escaped in the page and in the CSV files", async () => {
  const createParty = (prefer: string) => ({ preferences: { price: { weight: 1, prefer } } });
  const scenario = {
    ...{ version: 1, name: "=cmd()<img src=x>", attributes: { price: { min: 0, max: 9, step: 1 } } },
    parties: { "<b>%{x}</b>": createParty("lower"), "@SUM(1)": createParty("higher") },
  };
  writeFileSync(join(cwd, "hostile.json"), JSON.stringify(scenario));
  const page = await openReport(
    runNegym(
      "train --scenario hostile.json --hold-out-opponents none --episodes 500 --sessions 2 --out hostile",
    ),
  );
  expect(await getDrawnChartSections(page)).toEqual(OFFERS_CHART_SECTIONS);
  expect(await page.title()).toContain(scenario.name);
  expect(await page.locator("#session .plot").textContent()).toContain("(<b>%{x}</b>)");
  expect(readFileSync(join(cwd, "hostile", "pairings.csv"), "utf8")).toMatch(
    /,'=cmd\(\)<img src=x>,\w+,'@SUM/,
  );
});

// The short suffixes appear untruncated in ticks and legends.
test.each([INJECTION_TEXT, "<a href=x>%{x}</a>", "<i>&lt;"])(
  "names ending in %s are escaped",
  async (suffix) => {
    const record = overrideLeaderboard(createRunRecord({ suffix, states: 2000 }), {
      faults: [{ agent: suffix, cause: suffix }],
    });
    const page = await openReport(writeReport(`names-${suffix.length}`, record));
    expect(await getDrawnChartSections(page)).toEqual(SYNTHETIC_CHART_SECTIONS);
    for (const section of ["leaderboard", "learning", "heat-map", "concessions", "arguments", "policy"]) {
      const plot = page.locator(`#${section} .plot`).first();
      await hoverOverData(page, plot);
      expect(await plot.locator(".hovertext").textContent()).toContain(suffix.slice(-18));
    }
    expect(await page.locator("img, main a, svg a, svg [style*=italic]").count()).toBe(0);
  },
);

test("the Content-Security-Policy blocks a script that was added to the page", async () => {
  const path = writeReport("tampered", createRunRecord());
  writeFileSync(
    path,
    readFileSync(path, "utf8").replace("<main>", "<main><script>document.title = 'ran'</script>"),
  );
  const page = await openReport(path);
  expect(await page.title()).not.toBe("ran");
  expect(await page.locator("meta[http-equiv]").getAttribute("content")).toMatch(/^default-src 'none';/);
  expect(browserErrors.splice(0)).toEqual([expect.stringContaining("Content Security Policy")]);
});

test("ten million episodes under many seeds, on many scenarios, make a page under 5 MB", async () => {
  const sizes = { learners: 6, agents: 30, opponents: 24, scenarios: 500, seeds: 20, boards: 3 };
  const path = writeReport("large", createRunRecord({ ...sizes, features: 8, points: 100, states: 3000 }));
  expect(statSync(path).size).toBeLessThan(5_000_000);
  expect(await getDrawnChartSections(await openReport(path))).toEqual([
    "leaderboard",
    "leaderboard",
    ...SYNTHETIC_CHART_SECTIONS,
  ]);
});

test("report exits 2 with one line for a truncated run.json", () => {
  mkdirSync(join(cwd, "cut"));
  writeFileSync(join(cwd, "cut", "run.json"), JSON.stringify(createRunRecord()).slice(0, 500));
  const { status, stderr } = spawnSync(process.execPath, [MAIN, "report", "cut"], { cwd, encoding: "utf8" });
  expect([status, existsSync(join(cwd, "cut", "report.html"))]).toEqual([2, false]);
  expect(stderr).toMatch(/^negym: cut.run\.json: the run file is cut off.*\n$/);
});
