import { findEnvironment } from "../../envs/registry.ts";
import { InputError } from "../../src/errors.ts";
import { DEFAULTS, type TaskOptions } from "./options.ts";

/** Each preset's option values. A run's settings store the values, so changing a preset changes no saved run. */
const PRESETS = {
  human: { rounds: "3-12", hiddenDeadline: true, opponents: "people", conduct: true },
} satisfies Record<NonNullable<TaskOptions["preset"]>, TaskOptions>;

/** Returns `options`, with the values of its preset for those that it does not set. */
export function applyPreset<Options extends TaskOptions>(options: Options): Options {
  if (options.preset === undefined) return options;
  const { name } = findEnvironment(options.env ?? DEFAULTS.env);
  if (name !== "offers") throw new InputError(`preset applies only to the environment offers, got ${name}`);
  const definedEntries = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...PRESETS[options.preset], ...(Object.fromEntries(definedEntries) as Options) };
}
