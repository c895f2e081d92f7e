import { describe, expect, test } from "vitest";
import type { RunRecord } from "../../../training/records/record.ts";
import { renderChart } from "../../../training/report/chart.ts";
import { formatLabel } from "../../../training/report/figure.ts";
import { html, toScriptJson } from "../../../training/report/markup.ts";
import { renderRunPage } from "../../../training/report/page.ts";
import { renderHeadline } from "../../../training/report/sections/headline.ts";
import { truncateMiddle } from "../../../training/support/format.ts";
import type { PairwiseComparison } from "../../../training/tournament/leaderboard.ts";
import { createComparison, createRunRecord, INJECTION_TEXT, overrideLeaderboard } from "./records.ts";

const getSectionIds = (record: RunRecord): string[] =>
  [...renderRunPage(record).matchAll(/<section id="(.*?)"/g)].map(([, id]) => id);

describe("names are escaped", () => {
  test("in an html template, except for Markup values", () => {
    expect(html`<p title="${'"'}">${["<b>", html`<br>`, false, null, 0]}</p>`.source).toBe(
      '<p title="&#34;">&#60;b&#62;<br>0</p>',
    );
  });

  test("in a script element", () => {
    expect(toScriptJson(INJECTION_TEXT)).not.toContain("<");
    expect(JSON.parse(toScriptJson(INJECTION_TEXT))).toBe(INJECTION_TEXT);
  });

  test("in Plotly's tags, entities and templates", () => {
    expect(formatLabel("<b>%{x}&lt;")).toBe("&#60;b&#62;%&#123;x}&#38;lt;");
  });

  test("throughout a page", () => {
    const faults = [{ agent: INJECTION_TEXT, cause: INJECTION_TEXT }];
    const page = renderRunPage(overrideLeaderboard(createRunRecord({ suffix: INJECTION_TEXT }), { faults }));
    const beforePlotly = page.slice(0, page.indexOf("</main>"));
    expect(beforePlotly).toContain("onerror");
    expect(beforePlotly).not.toMatch(/<img|<!--|=cmd\(\)<\/script/);
  });
});

test("truncateMiddle keeps both ends of a name, and whole code points", () => {
  expect(truncateMiddle("runs/one/policy-seed7", 11)).toBe("runs/…seed7");
  expect(truncateMiddle("🙂".repeat(9), 3)).toBe("🙂…🙂");
});

describe("the headline", () => {
  const renderHeadlineSource = (...comparisons: PairwiseComparison[]): string =>
    renderHeadline(overrideLeaderboard(createRunRecord(), { comparisons })).source;

  test.each([
    [0.1, 0.01, "agent 0 beats agent 1 by 10.0%", "+9.0% to +11.0%"],
    [-0.1, 0.0001, "agent 0 loses to agent 1 by 10.0%", "p &#60; 0.001"],
    [0.1, 0.2, "agent 0 leads agent 1 by 10.0%", "not a significant difference"],
    [-0.1, null, "agent 0 trails agent 1 by 10.0%", "--seeds"],
    [0, 1, "agent 0 ties with agent 1", "p = 1.0"],
  ])("reports the verdict for a lead of %s with p = %s", (lead, p, claim, evidence) => {
    const source = renderHeadlineSource(createComparison("agent 0", "agent 1", lead, p));
    expect(source).toContain(`<h1>${claim}</h1>`);
    expect(source).toContain(evidence);
  });

  test("compares the learner with the heuristics, even if the tuned rule ranks higher", () => {
    const source = renderHeadlineSource(
      createComparison("tuned", "agent 0", 0.02, 0.01),
      createComparison("tuned", "agent 1", 0.3, 0.01),
      createComparison("agent 0", "agent 1", 0.2, 0.01),
    );
    expect(source).toContain("<h1>agent 0 beats agent 1 by 20.0%</h1>");
    expect(source).toContain("tuned beats agent 0 by 2.0%");
  });

  test("shows the difference if the margin is null, and the utility if there is no baseline", () => {
    expect(
      renderHeadlineSource({ ...createComparison("agent 0", "agent 1", 0.1, 0.01), margin: null }),
    ).toContain("by 0.050</h1>");
    expect(renderHeadlineSource()).toContain("<h1>agent 0 scores 0.900</h1>");
  });

  test("warns of forfeits", () => {
    const faults = [{ agent: "agent 2", cause: "it threw" }];
    expect(renderHeadline(overrideLeaderboard(createRunRecord(), { faults })).source).toContain(
      "agent 2 forfeited",
    );
  });
});

test("sections with no data are omitted", () => {
  expect(getSectionIds(createRunRecord())).toHaveLength(11);
  const minimalRecord = {
    ...createRunRecord({ learners: 0 }),
    exhibits: [],
    dialogues: [],
    usage: [],
    options: {},
  };
  expect(getSectionIds(minimalRecord)).toEqual(["leaderboard", "heat-map"]);
});

test("the leaderboard notes the ceiling and approximate fronts, and omits empty columns", () => {
  const page = renderRunPage(createRunRecord());
  expect(page).toContain("<b>ceiling</b> is 0.950");
  expect(page).toContain("<b>approximate</b> on scenario 1,");
  expect(page).toContain('"col">to front');
  expect(page).not.toMatch(/"col">(to Nash|forfeits|fallback)/);
});

test("renderChart deduplicates shared traces, and notes views omitted by the byte budget", () => {
  const views = ["a", "b", "c"].map((option) => ({
    choice: [option],
    data: [{ name: "shared" }],
    layout: {},
  }));
  const completeSource = renderChart("title", views, { budget: 1000 }).source;
  expect(completeSource.match(/shared|"choice"|left out/g)).toEqual([
    "shared",
    '"choice"',
    '"choice"',
    '"choice"',
  ]);
  expect(renderChart("title", views, { budget: 10 }).source.match(/"choice"|left out/g)).toEqual([
    '"choice"',
    "left out",
  ]);
});

test.each(["", INJECTION_TEXT.repeat(4)])(
  "a page past every limit is under 5 MB (name suffix %#)",
  (suffix) => {
    const sizes = { learners: 12, agents: 70, opponents: 40, scenarios: 1000, seeds: 30, boards: 3 };
    const record = createRunRecord({ ...sizes, features: 12, points: 100, states: 3000, suffix });
    // A run has charts of offers or dialogues, never both.
    for (const emptyFields of [{ exhibits: [] }, { dialogues: [], usage: [] }])
      expect(Buffer.byteLength(renderRunPage({ ...record, ...emptyFields }))).toBeLessThan(5_000_000);
  },
);
