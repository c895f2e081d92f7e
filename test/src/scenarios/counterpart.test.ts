import { expect, test } from "vitest";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { blurProfile, sampleCounterpart } from "../../../src/scenarios/counterpart.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import { readScenario } from "../../../src/scenarios/read.ts";
import { formatScenario } from "../../../src/scenarios/scenario-json.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";

const OWN_SIDE = `
attributes:
  price: { min: 800, max: 1200, step: 50 }
  delivery: [collected, standard, express]
  origin: { fixed: Kenya }
  samples: { choices: [bag, crate], optional: true }
parties:
  buyer:
    preferences:
      price: { weight: 5, prefer: lower }
      delivery: { weight: 2, scores: { collected: 0, standard: 7, express: 10 } }
    discount: 0.9
`;

async function readText(text, name = "deal.yaml") {
  return (await readScenario(name, [{ name, bytes: new TextEncoder().encode(text) }])).scenario;
}

const readCounterpart = (text) => readText(`${OWN_SIDE}counterpart: ${text}\n`);
const getScores = ({ utility }, index) => utility.terms[index].scores.map(([, score]) => score);

function sampleProfiles({ attributes, profiles, counterpart = { name: "other" } }, count = 300) {
  const own = new Preferences(new OutcomeSpace(attributes), profiles[0]);
  return Array.from({ length: count }, (_, seed) => sampleCounterpart(counterpart, own, seed));
}

test.each(["2 to 5", "2-5", "2 - 5", "2–5", "2..5", "2.0-5.0", "[2, 5]", "{ min: 2, max: 5 }", "20e-1 to 5"])(
  "%s is a range",
  async (range) => {
    const { counterpart } = await readCounterpart(`{ preferences: { price: { weight: ${range} } } }`);
    expect(counterpart).toEqual({ name: "counterpart", terms: [{ weight: [2, 5] }, {}, {}, {}] });
  },
);

test.each([
  [
    "{ walk-away: 0.5 to 0.2 }",
    "line 13: counterpart.walk-away: expected a range from its lower to its upper bound, got 0.5 to 0.2",
  ],
  ["{ walk-away: 20 to 50 }", 'expected a number from 0 to 1, got "20"'],
  ["{ walk-away: [0.1, 0.2, 0.3] }", "got 3 values"],
  ["{ walk-away: 0.1 to }", "expected a number, got nothing"],
  ["{ discount: 0 to 1 }", "above 0 and at most 1"],
  ["{ preferences: { price: { weight: -1 } } }", 'at least 0, got "-1"'],
  ["{ preferences: { price: { weight: 1 to 1.500 } } }", 'the point in "1.500" is ambiguous'],
  ["{ preferences: { prise: { weight: 1 } } }", 'did you mean "price"'],
  ["{ preferences: { delivery: { scores: { collected: 1 to 2 } } } }", '"standard" has no score'],
  [
    "{ preferences: { price: { weight: 0 }, delivery: { weight: 0 }, samples: { weight: 0 } } }",
    "every weight is 0",
  ],
  ["{ name: buyer }", "a name other than the party's"],
  ["seller", 'expected "unknown", or keys'],
])("the counterpart %s is refused", async (text, message) => {
  await expect(readCounterpart(text)).rejects.toThrow(message);
});

test("a counterpart beside two parties is refused", async () => {
  const text = `${OWN_SIDE}  seller: { preferences: { price: { prefer: higher } } }\ncounterpart: unknown`;
  await expect(readText(text)).rejects.toThrow("expected 1 party beside a counterpart, got 2");
});

test.each([
  ["weight: 5", "weight: 4 to 6"],
  ["standard: 7", "standard: 6-8"],
  ["discount: 0.9", "walk-away: 0.2 to 0.4"],
])("a range in a party, in place of %s, points to the key counterpart", async (number, range) => {
  await expect(readText(OWN_SIDE.replace(number, range))).rejects.toThrow('the top-level key "counterpart"');
});

test("draws stay within the ranges, and monotone ranges give monotone scores", async () => {
  const scenario = await readCounterpart(`
  name: seller
  preferences:
    price: { weight: 4, scores: { 800: 0 to 6, 1000: 1 to 9, 1200: 10 } }
    delivery: { weight: 1 to 3, prefer: collected }
    samples: { weight: 0 }
  walk-away: 0.2 to 0.4`);
  expect(await readText(formatScenario(scenario), "deal.json")).toEqual(scenario);
  for (const profile of sampleProfiles(scenario)) {
    const [price, delivery, origin, samples] = profile.utility.terms.map(({ weight }) => weight);
    const [low, middle, high] = getScores(profile, 0);
    expect(profile).toMatchObject({ name: "seller", discount: 0.9 });
    expect(Math.abs(profile.reservation - 0.3)).toBeLessThanOrEqual(0.1);
    expect(Math.abs((4 * delivery) / price - 2)).toBeLessThanOrEqual(1);
    expect([origin, samples, high]).toEqual([0, 0, 1]);
    expect(low <= 0.6 && low <= middle && middle >= 0.1 && middle <= 0.9).toBe(true);
    expect(getScores(profile, 1)).toEqual([1, 0, 0]);
  }
});

test("an unknown counterpart's price curve is monotone and usually opposed, and its choices vary", async () => {
  const profiles = sampleProfiles(await readCounterpart("unknown"));
  const curves = profiles.map((profile) => getScores(profile, 0));
  for (const curve of curves)
    expect(curve[0] < curve.at(-1) ? curve : curve.toReversed()).toEqual(curve.toSorted((a, b) => a - b));
  expect(curves.filter((curve) => curve[0] < curve.at(-1)).length / 300).toBeCloseTo(0.85, 1);
  const countFavourite = (choice) => profiles.filter((profile) => getScores(profile, 1)[choice] === 1).length;
  expect(countFavourite(0)).toBeGreaterThan(2 * countFavourite(2));
  expect(countFavourite(2)).toBeGreaterThan(15);
});

test.each(["job-offer", "business-loan", "office-lease"])(
  "a counterpart drawn for %s has a best utility of 1",
  async (name) => {
    const { scenario } = await loadScenario(name);
    const space = new OutcomeSpace(scenario.attributes);
    for (const profile of sampleProfiles(scenario, 2))
      expect(new Preferences(space, profile).index.best).toBeCloseTo(1, 9);
  },
);

test("blurred ranges contain the truth, have the given width and are not centred", async () => {
  const [profile] = (await loadScenario("used-car")).scenario.profiles;
  const { terms, reservation } = blurProfile(profile, 0.2, 0);
  const maxWeight = Math.max(...profile.utility.terms.map(({ weight }) => weight));
  const pairs = profile.utility.terms.flatMap(({ weight, scores }, index) => [
    [weight / maxWeight, terms[index].weight],
    ...scores.map(([, score], i) => [score, terms[index].scores[i][1]]),
  ]);
  const offsets = [...pairs, [profile.reservation, reservation]].map(([value, [min, max]]) => {
    expect(max - min).toBeCloseTo(0.2, 9);
    return Math.abs((value - min) / 0.2 - 0.5);
  });
  expect(Math.max(...offsets)).toBeCloseTo(0.5, 9);
  expect(offsets.filter((offset) => offset > 0.1).length).toBeGreaterThan(offsets.length / 2);
});
