import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../../src/errors.ts";
import { readFramework } from "../../../../src/reasoning/argumentation/read.ts";

function parseFramework(name: string, text: string) {
  const { names, targets } = readFramework({ name, bytes: new TextEncoder().encode(text) });
  return { names, targets };
}

const SAMPLES = [
  ["f.apx", '% three\natt(1,2). arg(1).\nARG( 2 ).\n%* a\nblock *% arg("3").\natt(2, 3).\natt(2,3).\n'],
  ["f.TGF", "1\n2 a label\n\n3\n#\n1 2\n2\t3 attacks\n"],
  ["f.af", "# first\np af 3\n# a\n1 2\n02 3 # last\n"],
];

test.each(SAMPLES)("%s parses identically with a BOM, CRLF and trailing spaces", (name, text) => {
  const expected = { names: ["1", "2", "3"], targets: [[1], [2], []] };
  expect(parseFramework(name, text)).toEqual(expected);
  expect(parseFramework(name, `\ufeff${text.replaceAll("\n", " \r\n").trimEnd()}`)).toEqual(expected);
});

test.each([
  ["f.apx", "arg(a).\n  arg(b)\narg(c).", 'line 3, column 1: expected ".", got "arg"'],
  ["f.apx", "arg(a).\natt(a,b).", 'line 2, column 7: unknown argument "b"'],
  ["f.apx", "arg().", 'line 1, column 5: expected an argument, got ")"'],
  ["f.apx", "arg(a). support(a,a).", 'line 1, column 9: expected "arg" or "att"'],
  ["f.apx", "arg(a).\n%* arg(b).", "line 2, column 1: this comment has no closing"],
  ["f.tgf", "a\nb\na b\n", 'line 3, column 4: expected a line "#"'],
  ["f.tgf", "a\n#\na\n", "line 3, column 2: expected an argument, got nothing"],
  ["f.af", "1 2\n", 'line 1, column 1: expected the header "p af N"'],
  ["f.af", "p af 2\n1 3\n", 'line 2, column 3: expected an argument from 1 to 2, got "3"'],
  ["f.af", "p af 2\n1 2 2\n", "line 2, column 5: expected the end of the line"],
  ["f.af", "p af 99999999999", "line 1, column 6: expected a number of arguments from 0 to 200000"],
])("%s with %j is rejected with a line and column", (name, text, message) => {
  expect(() => parseFramework(name, text)).toThrow(`${name}, ${message}`);
});

test.each(SAMPLES)(
  "%s, randomly mutated, is parsed or rejected with a one-line error",
  async (name, text) => {
    const noise = fc.string({ unit: fc.constantFrom(...'argtpf(),.%*"# \n019\u2028é'), maxLength: 6 });
    const property = fc.property(fc.nat(text.length), fc.nat(8), noise, (offset, deleteCount, inserted) => {
      try {
        parseFramework(name, text.slice(0, offset) + inserted + text.slice(offset + deleteCount));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect((error as Error).message).toMatch(/^f\.\w+, line \d+, column \d+: [^\n]+$/);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  },
);
