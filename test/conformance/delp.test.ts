import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CRITERIA } from "../../src/reasoning/delp/criteria.ts";
import { readProgram } from "../../src/reasoning/delp/program.ts";
import { answerQuery } from "../../src/reasoning/delp/query.ts";
import { parseLiteral } from "../../src/reasoning/logic/syntax.ts";
import { getDataPath, readDataJson } from "./data.ts";

interface ExpectedAnswer {
  query: string;
  answer: string;
  origin: string;
  answerWithEmptyCriterion?: string;
}

const { programs } = readDataJson<{ programs: Record<string, ExpectedAnswer[]> }>("delp", "expected.json");

test.each(Object.entries(programs))("%s gives the expected answers", (name, expected) => {
  const program = readProgram({ name, bytes: readFileSync(getDataPath("delp", name)) });
  const answers = expected.map(({ query }) => [
    query,
    answerQuery(program, parseLiteral(query)).answer,
    answerQuery(program, parseLiteral(query), { criterion: CRITERIA.none }).answer,
  ]);
  expect(answers).toEqual(
    expected.map(({ query, answer, answerWithEmptyCriterion = answer }) => [
      query,
      answer,
      answerWithEmptyCriterion,
    ]),
  );
});
