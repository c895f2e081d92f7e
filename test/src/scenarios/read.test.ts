import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/errors.ts";
import { createMutatedTextArbitrary } from "../mutated-text.ts";
import { GENIUS, GENIUSWEB, NATIVE, NEGMAS, readFiles } from "./fixtures.ts";

const FORMATS: Record<string, Record<string, string>> = {
  native: { "deal.yaml": NATIVE },
  genius: GENIUS,
  geniusweb: GENIUSWEB,
  negmas: NEGMAS,
};

const ENCODERS: Record<string, (text: string) => string | Uint8Array> = {
  "a byte-order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "blank lines": (text) => `\n\n${text.replaceAll("\n", "\n  \n")}\n`,
  "decomposed accents": (text) => text.normalize("NFD"),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "Windows-1252": windows1252fromString,
};

describe.each(Object.entries(FORMATS))("%s", (_, contents) => {
  test.each(Object.entries(ENCODERS))("readScenario returns the same result with %s", async (_, encode) => {
    const encoded = Object.fromEntries(Object.entries(contents).map(([name, text]) => [name, encode(text)]));
    expect(await readFiles(encoded)).toEqual(await readFiles(contents));
  });

  test("a corrupted file yields plain JSON or a one-line InputError", async () => {
    const files = Object.entries(contents).map(([name, text]) =>
      createMutatedTextArbitrary(text).map((text) => ({ [name]: text })),
    );
    const property = fc.asyncProperty(fc.oneof(...files), async (file) => {
      const result = await readFiles({ ...contents, ...file }).catch((error: unknown) => error);
      if (result instanceof Error) {
        expect(result).toBeInstanceOf(InputError);
        expect(result.message).toMatch(
          new RegExp(`^(sample|${Object.keys(contents).join("|")})[:,][^\\n]+$`),
        );
      } else {
        expect(JSON.parse(JSON.stringify(result))).toEqual(result);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test("readScenario rejects files of no supported format", async () => {
  await expect(readFiles({})).rejects.toThrow(/^sample: expected 1 scenario file .*, got 0 files$/);
  await expect(readFiles({ "notes.txt": "hello" })).rejects.toThrow(
    'notes.txt, line 1: expected keys with values, got "hello"',
  );
  await expect(readFiles({ "cut.xml": "<negot" })).rejects.toThrow("cut.xml, line 1: the file ends before");
});
