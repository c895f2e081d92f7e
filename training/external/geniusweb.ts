import { writeGeniusWebScenario } from "../../src/scenarios/writers/geniusweb.ts";
import type { FrameworkAdapter } from "./adapter.ts";
import { getPythonHostCommand } from "./python-host.ts";

/** Runs parties of GeniusWeb's Python API, named `geniusweb:MODULE:CLASS`. */
export const GENIUSWEB_ADAPTER: FrameworkAdapter = {
  getCommand: (target) => getPythonHostCommand("geniusweb", target),
  writeScenario: writeGeniusWebScenario,
};
