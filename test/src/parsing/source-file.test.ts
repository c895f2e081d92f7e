import { expect, test } from "vitest";
import { decodeText, getFileText } from "../../../src/parsing/source-file.ts";

test.each([
  ["UTF-8", [0xc3, 0xa9, 0xe2, 0x82, 0xac]],
  ["UTF-8 with a BOM", [0xef, 0xbb, 0xbf, 0xc3, 0xa9, 0xe2, 0x82, 0xac]],
  ["UTF-16LE", [0xff, 0xfe, 0xe9, 0x00, 0xac, 0x20]],
  ["UTF-16BE", [0xfe, 0xff, 0x00, 0xe9, 0x20, 0xac]],
  ["Windows-1252", [0xe9, 0x80]],
])("decodeText decodes %s", (_, bytes) => {
  expect(decodeText(Uint8Array.from(bytes))).toBe("é€");
});

test("decodeText keeps a replacement character in valid UTF-8", () => {
  expect(decodeText(new TextEncoder().encode("é\ufffd"))).toBe("é\ufffd");
});

test("getFileText rejects oversized and binary files", () => {
  expect(() => getFileText({ name: "f", bytes: new Uint8Array(2_000_001) })).toThrow(
    "f: the file has 2,000,001 bytes; the limit is 2,000,000",
  );
  expect(() => getFileText({ name: "f", bytes: Uint8Array.of(0x61, 0, 0x62, 0) })).toThrow(
    "f: the file contains a NUL character",
  );
});
