import { Option } from "commander";

export interface AllowThreatFlag {
  readonly allowThreat?: readonly string[];
}

/** Creates `--allow-threat`, which may be repeated. A name may contain commas, so it is not a list. */
export function createAllowThreatOption(): Option {
  return new Option(
    "--allow-threat <name>",
    "a threat that the agent may make; repeat it for more (default: none)",
  ).argParser((name: string, previous: readonly string[] = []) => [...previous, name]);
}
