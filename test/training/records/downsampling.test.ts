import { expect, test } from "vitest";
import { downsampleEvenly } from "../../../training/records/downsampling.ts";

test.each([
  [0, []],
  [1, ["a"]],
  [2, ["a", "e"]],
  [3, ["a", "c", "e"]],
  [9, ["a", "b", "c", "d", "e"]],
])("downsampleEvenly keeps at most %i items", (maxCount, expected) => {
  expect(downsampleEvenly([..."abcde"], maxCount)).toEqual(expected);
});
