import { InputError } from "../../../src/errors.ts";
import type { Field } from "../../../src/parsing/field.ts";
import { parseField } from "../../../src/parsing/parse-field.ts";
import { getFileStem, type SourceFile } from "../../../src/parsing/source-file.ts";
import { parseInstance, readInstanceLines, validateInstance } from "./instance-lines.ts";
import type { Triple } from "./moves.ts";
import type { SplitInstance, SplitScenario } from "./scenario.ts";

/** Reads a YAML or JSON scenario or, under any other extension, a list of instances as text. */
export function readSplitScenario(file: SourceFile): SplitScenario {
  const name = getFileStem(file.name);
  const scenario = /\.(ya?ml|json)$/i.test(file.name)
    ? readDocument(parseField(file, { checkListCommas: false }), name)
    : { name, instances: readInstanceLines(file) };
  if (scenario.instances.length === 0)
    throw new InputError(`${file.name}: expected at least one instance, got none`);
  return scenario;
}

function readDocument(root: Field, fileName: string): SplitScenario {
  const fields = root.getRecord(["name", "description", "discount", "breakdown", "instances"]);
  return {
    name: fields.name?.getText() ?? fileName,
    description: fields.description?.getText(),
    discount: fields.discount?.getNumberInRange(0, 1),
    breakdown: fields.breakdown?.getNumberInRange(0, 1),
    instances: (fields.instances ?? root.throwMissingKey("instances")).getItems().map(readInstance),
  };
}

function readInstance(field: Field): SplitInstance {
  if (field.kind === "scalar") {
    const line = field.getText().trim();
    return field.withErrorContext(() => parseInstance(line));
  }
  const { pool = field.throwMissingKey("pool"), values = field.throwMissingKey("values") } = field.getRecord([
    "pool",
    "values",
  ]);
  const sides = values.getItems();
  if (sides.length !== 2) values.throwError(`expected the values of two sides, got ${sides.length}`);
  const instance: SplitInstance = {
    pool: readTriple(pool),
    values: [readTriple(sides[0]), readTriple(sides[1])],
  };
  return field.withErrorContext(() => validateInstance(instance));
}

function readTriple(field: Field): Triple {
  const numbers = field.getItems().map((item) => item.getNumber());
  if (numbers.length !== 3)
    field.throwError(`expected a number each for books, hats and balls, got ${numbers.length}`);
  return [numbers[0], numbers[1], numbers[2]];
}
