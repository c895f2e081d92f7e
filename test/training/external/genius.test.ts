import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { InputError } from "../../../src/errors.ts";
import { GENIUS_ADAPTER } from "../../../training/external/genius.ts";

let javaHome: string;

beforeEach(() => {
  javaHome = mkdtempSync(join(tmpdir(), "negym-jdk-"));
  mkdirSync(join(javaHome, "bin"));
  for (const name of ["java", "java.exe"]) writeFileSync(join(javaHome, "bin", name), "");
  vi.stubEnv("JAVA_HOME", javaHome);
  vi.stubEnv("NEGYM_GENIUS_CLASSPATH", `genius.jar${delimiter}lib/*`);
  vi.stubEnv("NEGYM_GENIUS_PERSISTENCE", undefined);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(javaHome, { recursive: true });
});

test("getCommand runs the host with the java of JAVA_HOME and an absolute classpath", () => {
  const command = GENIUS_ADAPTER.getCommand("agents.Outer$Inner");
  expect(command[0]).toContain(join(javaHome, "bin", "java"));
  expect(command.slice(-5)).toEqual([
    "-cp",
    `${resolve("genius.jar")}${delimiter}${resolve("lib/*")}`,
    expect.toSatisfy(existsSync),
    "agents.Outer$Inner",
    "standard",
  ]);
});

test("getCommand searches PATH if JAVA_HOME is not set", () => {
  vi.stubEnv("JAVA_HOME", undefined);
  vi.stubEnv("PATH", [javaHome, join(javaHome, "bin")].join(delimiter));
  expect(GENIUS_ADAPTER.getCommand("Agent")[0]).toContain(join(javaHome, "bin", "java"));
});

test.each([
  ["", {}, /^expected genius:CLASS/],
  ["--version", {}, /^expected genius:CLASS.*got "--version"$/],
  ["agents/Agent", {}, /^expected genius:CLASS/],
  ["Agent", { NEGYM_GENIUS_CLASSPATH: "" }, /^NEGYM_GENIUS_CLASSPATH is not set/],
  ["Agent", { JAVA_HOME: "missing" }, /^JAVA_HOME "missing" has no bin\/java; set JAVA_HOME/],
  ["Agent", { JAVA_HOME: "", PATH: "" }, /^java is not on PATH; set JAVA_HOME/],
  [
    "Agent",
    { NEGYM_GENIUS_PERSISTENCE: "serialisable" },
    /PERSISTENCE "serialisable"; did you mean "serializable"/,
  ],
])("getCommand rejects the class %j with the environment %j", (className, environment, expected) => {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  expect(() => GENIUS_ADAPTER.getCommand(className)).toThrow(InputError);
  expect(() => GENIUS_ADAPTER.getCommand(className)).toThrow(expected);
});
