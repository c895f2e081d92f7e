// The public scenarios behind the manual's tables. The package holds their checksums, and none of their content.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../src/errors.ts";
import { PACKAGE_ROOT } from "../support/package.ts";

/** A directory of a public GitHub repository, at a fixed commit. */
interface SuiteOrigin {
  readonly repository: string;
  readonly commit: string;
  readonly directory: string;
  readonly licence: string;
  /** Lists the files under `directory`, in the format of `sha256sum`. */
  readonly checksumFile: string;
}

export interface Suite {
  readonly summary: string;
  readonly origin: SuiteOrigin;
  /** Matches the paths of the suite's files. Its first group is the name of the file's scenario. */
  readonly pattern: RegExp;
}

export interface SuiteFile {
  /** The path under the origin's directory. */
  readonly path: string;
  readonly scenario: string;
  readonly sha256: string;
}

const GENIUS: SuiteOrigin = {
  repository: "yasserfarouk/negmas",
  commit: "5e5c71fdb9872ac19f18e5d77e377f019f3c0149",
  directory: "external/genius10.4/src/main/resources/genius/templates",
  licence: "the repository is AGPL-3.0-or-later, and the scenarios state no terms of their own",
  checksumFile: join(PACKAGE_ROOT, "suites", "genius.sha256"),
};

const GENIUSWEB: SuiteOrigin = {
  repository: "brenting/ANL-2022-example-agent",
  commit: "0651ab140af92974ae31d8358bea477bf4449310",
  directory: "domains",
  licence: "none is stated",
  checksumFile: join(PACKAGE_ROOT, "suites", "geniusweb.sha256"),
};

function defineGeniusSuite(summary: string, pattern: RegExp): Suite {
  return { summary, origin: GENIUS, pattern };
}

export const SUITES: Readonly<Record<string, Suite>> = {
  anac2010: defineGeniusSuite("ANAC 2010", /^anac\/y2010\/(.+)\//),
  anac2011: defineGeniusSuite("ANAC 2011", /^anac\/y2011\/(.+)\//),
  anac2012: defineGeniusSuite("ANAC 2012, in all three variants", /^anac\/y2012\/.+\/(.+-[ABC])-/),
  "anac2012-a": defineGeniusSuite("variant A of ANAC 2012", /^anac\/y2012\/.+\/(.+-A)-/),
  "anac2012-b": defineGeniusSuite("variant B of ANAC 2012", /^anac\/y2012\/.+\/(.+-B)-/),
  "anac2012-c": defineGeniusSuite("variant C of ANAC 2012", /^anac\/y2012\/.+\/(.+-C)-/),
  anac2014: defineGeniusSuite("three of the non-linear scenarios of ANAC 2014", /^anac\/y2014\/(.+)\//),
  anac2015: defineGeniusSuite("ANAC 2015, for two or more parties", /^ANAC2015\/(.+)\//),
  anl2022: { summary: "the first ten GeniusWeb domains of ANL 2022", origin: GENIUSWEB, pattern: /^(.+)\// },
};

/** Lists the files of `suite`. */
export function listSuiteFiles({ origin, pattern }: Suite): SuiteFile[] {
  const entries = readFileSync(origin.checksumFile, "utf8").matchAll(/^(\w+) {2}(.+)$/gm);
  return [...entries].flatMap(([, sha256, path]) => {
    const scenario = pattern.exec(path)?.[1];
    return scenario === undefined ? [] : [{ path, scenario, sha256 }];
  });
}

/** Returns the directory that the suite `name` is installed in, whether or not it exists. */
export function getSuiteDirectory(name: string): string {
  const { NEGYM_SUITES, XDG_CACHE_HOME } = process.env;
  return join(NEGYM_SUITES || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "negotiation-gym"), name);
}

/** Returns the directory of the suite `name`, or `undefined` for another name. @throws InputError If it is not installed. */
export function findInstalledSuite(name: string): string | undefined {
  if (!Object.hasOwn(SUITES, name)) return undefined;
  const directory = getSuiteDirectory(name);
  if (existsSync(directory)) return directory;
  throw new InputError(`the suite ${name} is not installed; run negym data ${name}`);
}
