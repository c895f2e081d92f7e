import { InputError, withErrorContext } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";
import type { SourceFile } from "../../../src/parsing/source-file.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import { readScenario } from "../../../src/scenarios/read.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import { validateScenario } from "../../../src/scenarios/scenario-json.ts";
import { ATTRIBUTES_SCHEMA } from "../../../src/scenarios/schema.ts";
import type { StartRequest } from "../../external/protocol.ts";
import { readSourceFile } from "../../support/read-file.ts";
import { TablePreferences } from "./table-preferences.ts";

/** Starts the message of every error about the utility function, after which a client may send a `table`. */
const ERROR_CONTEXT = "cannot load the profile";
const DEFAULT_NAME = "unnamed";

/** All that an agent knows of a scenario. */
export interface AgentSide {
  /** Has the agent's profile, or no profile if the utility function is a table. */
  readonly scenario: Scenario;
  readonly preferences: Preferences;
}

/** Loads the side that a `start` request describes. @throws InputError Unless it has exactly one valid profile. */
export async function loadAgentSide(request: StartRequest): Promise<AgentSide> {
  try {
    return await compileSide(request);
  } catch (error) {
    throw error instanceof InputError ? error.addContext(ERROR_CONTEXT) : error;
  }
}

async function compileSide(request: StartRequest): Promise<AgentSide> {
  const { name = DEFAULT_NAME, table, parties, party } = request;
  const scenario = await readRequestScenario(request);
  if (scenario !== undefined) {
    const { attributes, profiles } = scenario;
    if (profiles.length !== 1)
      throw new InputError(`expected only the agent's own profile, got ${profiles.length} profiles`);
    return { scenario, preferences: new Preferences(new OutcomeSpace(attributes), profiles[0]) };
  }
  if (table === undefined)
    throw new InputError('expected one of the keys "scenario", "files", "texts" and "table"');
  const attributes = withErrorContext("table.attributes", () =>
    parseWithSchema(ATTRIBUTES_SCHEMA, table.attributes),
  );
  const preferences = new TablePreferences(
    new OutcomeSpace(attributes),
    parties?.[party] ?? DEFAULT_NAME,
    table,
  );
  return { scenario: { name, attributes, profiles: [] }, preferences };
}

async function readRequestScenario(request: StartRequest): Promise<Scenario | undefined> {
  if (request.scenario !== undefined)
    return withErrorContext("scenario", () => validateScenario(request.scenario));
  const files = await readRequestFiles(request);
  if (files === undefined) return undefined;
  const { scenario } = await readScenario(request.name ?? DEFAULT_NAME, files);
  // A reader names a profile after its file.
  const profiles = scenario.profiles.map((profile) => ({
    ...profile,
    name: request.parties?.[request.party] ?? profile.name,
  }));
  return { ...scenario, profiles };
}

async function readRequestFiles({ files, texts }: StartRequest): Promise<SourceFile[] | undefined> {
  if (files !== undefined) {
    const paths = new Set([files.domain ?? files.profile, files.profile]);
    return Promise.all([...paths].map((path) => readSourceFile(path, LIMITS.fileBytes)));
  }
  return (
    texts &&
    Object.entries(texts).flatMap(([name, text]) =>
      text === undefined ? [] : [{ name, bytes: new TextEncoder().encode(text) }],
    )
  );
}
