import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { WrittenScenario } from "../../src/scenarios/writers/written-scenario.ts";

/** Runs the agents of one framework in a host process that speaks the line protocol. */
export interface FrameworkAdapter {
  /**
   * Returns the host's program and arguments.
   * @param target The agent's name after the framework's prefix, such as `MODULE:CLASS`.
   * @throws InputError If `target` is malformed, or a required environment variable is not set.
   */
  getCommand(target: string): readonly string[];
  writeScenario(scenario: Scenario): WrittenScenario;
}
