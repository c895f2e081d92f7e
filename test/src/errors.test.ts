import { expect, test } from "vitest";
import { createUnknownNameError, SearchLimitError, withErrorContext } from "../../src/errors.ts";
import { parseField } from "../../src/parsing/parse-field.ts";

function catchError(callback) {
  try {
    callback();
  } catch (error) {
    return error;
  }
}

test("withErrorContext keeps the subclass, and lists the contexts outermost first", () => {
  const error = catchError(() =>
    withErrorContext("a.yml", () =>
      withErrorContext("$&", () => {
        throw new SearchLimitError("timeout");
      }),
    ),
  );
  expect(error).toBeInstanceOf(SearchLimitError);
  expect(error).toMatchObject({ message: "a.yml: $&: timeout", context: ["a.yml", "$&"] });
  expect(error.stack).toContain("a.yml: $&: timeout");
});

test("an unknown name has a suggestion only if a known name is near", () => {
  expect(createUnknownNameError("key", "nme", ["name"]).suggestion).toBe("name");
  expect(createUnknownNameError("key", "utilities", ["name"]).suggestion).toBeUndefined();
});

test("an error in a file keeps its code and suggestion", () => {
  const root = parseField({ name: "a.yml", bytes: new TextEncoder().encode("party:\n  nme: 1\n") });
  expect(catchError(() => root.get("party").getRecord(["name"]))).toMatchObject({
    message: 'a.yml, line 2: party: unknown key "nme"; did you mean "name"?',
    code: "unknown-key",
    suggestion: "name",
    context: ["a.yml, line 2", "party"],
  });
});
