import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createUnknownNameError, formatValue, InputError } from "../../src/errors.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { writeGeniusScenario } from "../../src/scenarios/writers/genius.ts";
import type { WrittenScenario } from "../../src/scenarios/writers/written-scenario.ts";
import { PACKAGE_ROOT } from "../support/package.ts";
import type { FrameworkAdapter } from "./adapter.ts";

const CLASS_NAME_PATTERN = /^[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$][\p{L}\p{N}_$]*)*$/u;
const PERSISTENCE_TYPES = ["standard", "serializable", "disabled"];
const ISSUE_MODES = ["numeric", "discrete"];
const JAVA_FILE_NAME = process.platform === "win32" ? "java.exe" : "java";

const JVM_OPTIONS = [
  // Genius reads XML in the default charset.
  "-Dfile.encoding=UTF-8",
  "-Djava.awt.headless=true",
  // The JVM writes its own warnings to stdout, which carries the protocol.
  "-Xlog:disable",
  "-Xlog:all=warning:stderr",
  "-XX:+DisplayVMOutputToStderr",
];

/** Runs agents of Genius 8 and 10, named `genius:CLASS`, in java/GeniusHost.java. */
export const GENIUS_ADAPTER: FrameworkAdapter = {
  getCommand(className: string): readonly string[] {
    if (!CLASS_NAME_PATTERN.test(className)) {
      throw new InputError(
        `expected genius:CLASS with a Java class name, such as genius:agents.anac.y2015.Atlas3.Atlas3, got ${formatValue(className)}`,
      );
    }
    const classpath = getClasspath();
    const hostFile = join(PACKAGE_ROOT, "java", "GeniusHost.java");
    return [
      findJavaExecutable(),
      ...JVM_OPTIONS,
      "-cp",
      classpath,
      hostFile,
      className,
      getSetting("NEGYM_GENIUS_PERSISTENCE", PERSISTENCE_TYPES),
    ];
  },
  writeScenario(scenario: Scenario): WrittenScenario {
    const discreteOnly = getSetting("NEGYM_GENIUS_ISSUES", ISSUE_MODES) === "discrete";
    return writeGeniusScenario(scenario, { discreteOnly });
  },
};

/** Returns `NEGYM_GENIUS_CLASSPATH` with absolute entries, so that it is valid in any working directory. */
function getClasspath(): string {
  const entries = splitPathList(process.env.NEGYM_GENIUS_CLASSPATH);
  if (entries.length === 0) {
    throw new InputError(
      `NEGYM_GENIUS_CLASSPATH is not set; set it to the Genius jar and the agent's classes, separated by "${delimiter}"`,
    );
  }
  return entries.map((entry) => resolve(entry)).join(delimiter);
}

function findJavaExecutable(): string {
  const { JAVA_HOME: javaHome, PATH: searchPath } = process.env;
  const directories = javaHome ? [join(javaHome, "bin")] : splitPathList(searchPath);
  const executable = directories.map((directory) => resolve(directory, JAVA_FILE_NAME)).find(existsSync);
  if (executable !== undefined) return executable;
  const cause = javaHome ? `JAVA_HOME ${formatValue(javaHome)} has no bin/java` : "java is not on PATH";
  throw new InputError(`${cause}; set JAVA_HOME to the directory of a JDK, version 17 or later`);
}

/** Returns the environment variable `name`, which must be one of `values`. The first is the default. */
function getSetting(name: string, values: readonly string[]): string {
  const value = process.env[name] || values[0];
  if (!values.includes(value)) throw createUnknownNameError(name, value, values);
  return value;
}

function splitPathList(pathList = ""): string[] {
  return pathList.split(delimiter).filter((entry) => entry !== "");
}
