import { writeNegmasScenario } from "../../src/scenarios/writers/negmas.ts";
import type { FrameworkAdapter } from "./adapter.ts";
import { getPythonHostCommand } from "./python-host.ts";

/** Runs NegMAS negotiators, named `negmas:MODULE:CLASS`. */
export const NEGMAS_ADAPTER: FrameworkAdapter = {
  getCommand: (target) => getPythonHostCommand("negmas", target),
  writeScenario: writeNegmasScenario,
};
