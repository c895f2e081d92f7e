import { expect, test } from "vitest";
import { computeUtilities, readFiles } from "./fixtures.ts";

const PROFILE_A = {
  reservationBid: { room: "single", view: "sea" },
  issueWeights: { room: 0.6, view: 0.4 },
  issues: { room: { single: 0.2, suite: 1 }, view: { yard: 0, sea: 1 } },
};
const PROFILE_B = {
  reservationBid: null,
  issueWeights: { view: 0.3, room: 0.7 },
  issues: { view: { sea: 0.5, yard: 1 }, room: { single: 1, suite: 0.3 } },
};

function readDomain(changes = {}) {
  return readFiles({
    "profileA.json": JSON.stringify(PROFILE_A),
    "profileB.json": JSON.stringify({ ...PROFILE_B, ...changes }),
    "specs.json": '{ "NumberOfBids": 4, "Opposition": NaN }',
  });
}

test("readNegoLog sums weights times utilities, and evaluates the reservation bid", async () => {
  const { scenario, available, notes } = await readDomain();
  expect({ available, notes }).toEqual({ available: ["profileA.json", "profileB.json"], notes: [] });
  expect(computeUtilities(scenario, { room: "suite", view: "yard" })).toEqual([0.6, 0.51]);
  expect(scenario.profiles.map(({ reservation }) => reservation)).toEqual([0.52, 0]);
});

test("readNegoLog reads the reservationValue of earlier versions", async () => {
  const { scenario } = await readDomain({ reservationBid: undefined, reservationValue: 0.35 });
  expect(scenario.profiles[1].reservation).toBe(0.35);
});

test.each([
  [{ reservationBid: { room: "single" } }, 'reservationBid: "view" is missing'],
  [{ issueWeights: { room: 1 } }, 'issueWeights: "view" is missing'],
  [{ issueWeights: undefined }, '"issueWeights" is missing'],
  [{ issues: { ...PROFILE_B.issues, room: { single: 1 } } }, "the domain differs from the first profile's"],
])("readNegoLog rejects an invalid profile (%#)", async (changes, message) => {
  await expect(readDomain(changes)).rejects.toThrow(message);
});

test('an issue called "parties" does not make the file a native scenario', async () => {
  const { scenario } = await readFiles({
    "profileA.json": JSON.stringify(PROFILE_A).replaceAll("view", "parties"),
  });
  expect(computeUtilities(scenario, { room: "suite", parties: "sea" })).toEqual([1]);
});
