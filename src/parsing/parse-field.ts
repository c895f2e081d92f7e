// Separate from `Field`, so that the live bundle can read session terms without the YAML parser.
import { Field } from "./field.ts";
import { createFileError, type SourceFile } from "./source-file.ts";
import { type ParseOptions, parseTree } from "./tree.ts";

/** Parses a YAML or JSON file, and returns its root. */
export function parseField(file: SourceFile, options?: ParseOptions): Field {
  return new Field((line, error) => createFileError(file.name, line, error), parseTree(file, options));
}
