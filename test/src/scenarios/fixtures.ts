import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import type { SourceFile } from "../../../src/parsing/source-file.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import { readScenario } from "../../../src/scenarios/read.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";

/** File names to contents. */
export type FileContents = Readonly<Record<string, string | Uint8Array>>;

export function createSourceFiles(contents: FileContents): SourceFile[] {
  return Object.entries(contents).map(([name, content]) => ({
    name,
    bytes: typeof content === "string" ? new TextEncoder().encode(content) : content,
  }));
}

export function readFiles(contents: FileContents, profiles?: string[]) {
  return readScenario("sample", createSourceFiles(contents), { profiles });
}

/** Computes each side's utility of `deal`, rounded to 12 decimals. */
export function computeUtilities({ attributes, profiles }: Scenario, deal: unknown): number[] {
  const space = new OutcomeSpace(attributes);
  return profiles.map((profile) =>
    Number(new Preferences(space, profile).utility.of(space.parseOutcome(deal)).toFixed(12)),
  );
}

export const NATIVE = `version: 1
name: café
attributes:
  price: { min: 100, max: 200, step: 25 }
  delivery: [collected, à domicile, express]
  insured: boolean
  grade: { fixed: A }
  gift: { choices: [mug, beans], optional: true }
parties:
  seller:
    preferences:
      price: { weight: 3, prefer: higher }
      gift: { weight: 1, scores: { mug: 2, beans: 0 }, absent: 4 }
    walk-away: { price: 125, delivery: collected, insured: no }
    discount: 0.9
  buyer:
    rectangles:
      - { worth: 3, when: { price: { max: 150 }, delivery: { min: à domicile } } }
      - { worth: 1, unless: { insured: false } }
    walk-away: 0.1
`;

export const GENIUS_DOMAIN = `<negotiation_template>
<utility_space number_of_issues="99">
<objective index="0" name="root">
  <issue index="3" name="dish"><item value="soup"/><item value="café"/><item value="fish & chips"/></issue>
  <objective index="4" name="terms">
    <issue index="5" name="guests" type="integer" lowerbound="2" upperbound="12"/>
    <issue index="6" name="hours" type="real"><range lowerbound="0" upperbound="8"/></issue>
  </objective>
</objective>
</utility_space>
</negotiation_template>
`;

export const GENIUS_PROFILE = `<utility_space>
<objective index="0" name="root">
  <issue index="3" name="dish">
    <item value="soup" evaluation="2" cost="9"/>
    <item value="café" evaluation="8"/>
    <item value="fish & chips" evaluation="4"/>
  </issue>
  <objective index="4" name="terms">
    <issue index="5" type="integer" lowerbound="2" upperbound="12"><evaluator offset="0.2" slope="0.1"/></issue>
    <issue index="6" type="real"><evaluator ftype="linear" parameter0="1.5" parameter1="-0.25"/></issue>
    <weight index="5" value="0.3"/><weight index="6" value="0.1"/>
  </objective>
  <weight index="3" value="0.5"/><weight index="4" value="0.4"/>
</objective>
<discount_factor value="0.8"/>
<reservation value="0.25"/>
</utility_space>
`;

export const GENIUS_NONLINEAR = `<utility_space type="nonlinear"><objective index="0">
<utility maxutility="20"><ufun weight="7" aggregation="sum">
  <hyperRectangle utility="4"><INCLUDES index="5" min="2" max="4"/><INCLUDES index="6" min="1" max="2"/></hyperRectangle>
  <hyperRectangle utility="1"><EXCLUDES index="5" min="2" max="10"/></hyperRectangle>
  <ufun weight="2" aggregation="max">
    <hyperRectangle utility="3"><INCLUDES index="5" min="4" max="12"/></hyperRectangle>
    <hyperRectangle utility="10"><INCLUDES index="6" min="7" max="8"/></hyperRectangle>
  </ufun>
</ufun></utility>
</objective></utility_space>
`;

export const GENIUS = { "domain.xml": GENIUS_DOMAIN, "a.xml": GENIUS_PROFILE, "b.xml": GENIUS_NONLINEAR };

const GENIUSWEB_DOMAIN = {
  name: "trip",
  issuesValues: { city: { values: ["Köln", "Oslo"] }, nights: { range: { low: 2, high: 10, step: 2 } } },
};

function createGeniusWebProfile(valueUtilities: Record<string, number>, overrides = {}): string {
  const issueUtilities = {
    city: { DiscreteValueSetUtilities: { valueUtilities } },
    nights: { NumberValueSetUtilities: { lowValue: 2, lowUtility: 1, highValue: 10, highUtility: 0.2 } },
  };
  const body = {
    issueUtilities,
    issueWeights: { city: 0.75, nights: 0.25 },
    domain: GENIUSWEB_DOMAIN,
    ...overrides,
  };
  return JSON.stringify({ LinearAdditiveUtilitySpace: body }, null, 2);
}

export const GENIUSWEB = {
  "trip.json": JSON.stringify(GENIUSWEB_DOMAIN),
  "a.json": createGeniusWebProfile({ Köln: 0.8, Oslo: 0.4 }),
  "b.json": createGeniusWebProfile({ Oslo: 1, Köln: 0 }, { reservationBid: { issuevalues: { nights: 6 } } }),
  "specials.json": '{ "size": 10, "opposition": 0.5 }',
};

export const NEGMAS = {
  "domain.yml": `issues:
- name: split
  type: negmas.outcomes.categorical_issue.CategoricalIssue
  values: ['10_90', '90_10']
- name: days
  type: ContiguousIssue
  values: [1, 5]
type: DiscreteCartesianOutcomeSpace
`,
  "a.yml": `discount: 0.5
dynamic_reservation: true
reserved_value: 0.2
type: ExpDiscountedUFun
ufun:
  type: LinearAdditiveUtilityFunction
  values:
  - { type: TableFun, mapping: { '10_90': 0.0, '90_10': 1.0 } }
  - { type: AffineFun, slope: 0.25, bias: -0.25 }
  weights: [0.6, 0.4]
`,
  "b.yml": `bias: 0.1
reserved_value: -.inf
type: negmas.preferences.crisp.linear.LinearAdditiveUtilityFunction
values:
- { type: TableFun, mapping: { '10_90': 1.0, '90_10': 0.0 } }
- { type: IdentityFun }
weights: [0.9, -0.1]
`,
  "_info.yml": "n_outcomes: 10\n",
};
