import { expect, test } from "vitest";
import { readSplitScenario } from "../../../../envs/split/model/read.ts";

const readInstances = (text: string) =>
  readSplitScenario({ name: "f.txt", bytes: new TextEncoder().encode(text) }).instances;
const LINE = "2,2,1 1,2,4 3,0,4";
const INSTANCE = {
  pool: [2, 2, 1],
  values: [
    [1, 2, 4],
    [3, 0, 4],
  ],
};
const DIALOGUE =
  "<input> 2 1 2 2 1 4 </input> <dialogue> YOU: my # 1 is the ball <eos> THEM: <selection> </dialogue> <output> <disagree> </output> <partner_input> 2 3 2 0 1 4 </partner_input>";

test.each([
  "2 1 2 2 1 4\r\n2 3 2 0 1 4\r\n",
  DIALOGUE,
  "2 1 2 2 1 4 THEM: i agree <eos> YOU: <selection> no agreement <eos> reward=no agreement disagree 2 3 2 0 1 4",
  "2;2;1 1;2;4 3;0;4\n;;;;;;",
  "2\t2\t1\t1\t2\t4\t3\t0\t4",
  '"2","2","1 1","2","4 3","0","4",',
  `#${LINE}\n#TODO more\n####\n${LINE}`,
])("%j is one instance", (text) => {
  expect(readInstances(text)).toEqual([INSTANCE]);
});

test("a data set may exceed the size limit of other scenario files", () => {
  expect(readInstances(`${DIALOGUE}\n`.repeat(15_000))).toHaveLength(15_000);
});

test.each([
  ["#N/A,2,1 1,2,4 3,0,4", "line 2: expected a pool and two sides' values"],
  ["#DIV/0!", 'got "#DIV/0!"'],
  ["#WERT!;2;1 1;2;4 3;0;4", 'got "#WERT!;2'],
  ["2 1 2 2 1 4", "line 2: expected a line with the second side's counts and values"],
  [`2 1 2 2 1 4\n${LINE}`, "line 3: expected the second side's counts and values"],
  ["2 1 2 2 1 4\n1 0 1 1 3 3", "line 3: expected the same counts on both sides, got 2,2,1 and 1,1,3"],
  [DIALOGUE.slice(0, 70), "line 2: expected the dialogue to end in the partner's counts and values"],
])("%j is rejected", (text, message) => {
  expect(() => readInstances(`${LINE}\n${text}`)).toThrow(message);
});
