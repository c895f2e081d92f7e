import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { z } from "zod";
import type { AnyScenario } from "../../../envs/core/definition.ts";
import { COMPONENT_CODECS } from "../../../envs/offers/plugins/codec.ts";
import type { AgentOptions } from "../../../live/contract.ts";
import { createEnvironmentError } from "../../../live/runtime/policy-runtime.ts";
import { getDeadlineWarnings, loadPolicyModel } from "../../../policies/file/load.ts";
import { listCodecComponents, type Policy } from "../../../policies/file/policy.ts";
import { formatCompactPolicy } from "../../../policies/file/serialize.ts";
import { InputError, withErrorContext } from "../../../src/errors.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";
import { toCsv } from "../../records/csv.ts";
import { assertWritableFile } from "../../records/output-file.ts";
import { ROUNDS_SCHEMA } from "../../setup/option-schemas.ts";
import { writeAtomically } from "../../support/write-file.ts";
import {
  addConductRules,
  type NamedPolicy,
  resolvePolicy,
  SIDE_OPTIONS,
  type SideOptions,
  setDefaultRounds,
} from "./inputs.ts";
import { formatDeclarations, formatModule } from "./module.ts";
import { getRuntime } from "./runtimes.ts";
import { summarizeStates } from "./states.ts";

const FORMATS = ["json", "csv", "module", "scenario", "onnx"] as const;
type ExportFormat = (typeof FORMATS)[number];
const FORMAT_BY_EXTENSION: Readonly<Record<string, ExportFormat>> = {
  ".csv": "csv",
  ".js": "module",
  ".mjs": "module",
  ".onnx": "onnx",
};

export interface ExportOptions extends SideOptions {
  /** `scenario` exports only the policy's side. @defaultValue inferred from the extension of `out`, or json */
  readonly format?: ExportFormat;
  /** The output file. A module's declarations go in the same directory. @defaultValue no file is written */
  readonly out?: string;
  /** The default deadline of an exported policy that was trained for a range. @defaultValue the policy's */
  readonly rounds?: number;
  /** Conduct rules to store in an exported `offers` policy, over its own. @defaultValue only its own */
  readonly conduct?: AgentOptions["conduct"];
  /** Overwrites existing files. @defaultValue false */
  readonly force?: boolean;
}

export interface ExportResult {
  readonly format: ExportFormat;
  /** Empty for `onnx`, which is binary. */
  readonly text: string;
  /** The paths written. */
  readonly files: readonly string[];
  /** The side whose profile `text` contains, if any. */
  readonly side: string | null;
  /** Warnings, one line each. */
  readonly notes: readonly string[];
}

const OPTIONS_SCHEMA = z
  .strictObject({
    ...SIDE_OPTIONS,
    format: z.enum(FORMATS),
    out: z.string().min(1, "expected a file"),
    rounds: ROUNDS_SCHEMA,
    conduct: z.unknown(),
    force: z.boolean(),
  })
  .partial();

/** Exports a policy, or a policy file, as JSON, CSV, an ES module, an ONNX model or a one-sided scenario. */
export async function exportPolicy(
  source: string | Policy,
  options: ExportOptions = {},
): Promise<ExportResult> {
  parseWithSchema(OPTIONS_SCHEMA, options);
  const {
    out,
    force = false,
    format = FORMAT_BY_EXTENSION[extname(out ?? "").toLowerCase()] ?? "json",
  } = options;
  if (options.format === undefined && /\.(cjs|[cm]?tsx?)$/i.test(out ?? ""))
    throw new InputError(`${out}: a module is exported as ES JavaScript; expected the extension .mjs or .js`);
  if (options.scenario !== undefined && format !== "module" && format !== "scenario")
    throw new InputError(`the format ${format} holds no scenario; use --format module or --format scenario`);
  if (options.conduct && format !== "module" && format !== "json")
    throw new InputError(`the format ${format} holds no conduct rules; use --format module or --format json`);
  const declarationPath = format === "module" ? getDeclarationPath(out) : undefined;
  const files = [out, declarationPath].filter((path) => path !== undefined);
  const inputPaths = [source, options.scenario].filter((input) => typeof input === "string");
  for (const path of files) await assertWritableFile(path, force, inputPaths);

  const namedPolicy = addConductRules(
    setDefaultRounds(await resolvePolicy(source), options.rounds),
    options.conduct,
  );
  const { name, policy } = namedPolicy;
  if (format === "onnx") {
    if (out === undefined) throw new InputError("the format onnx is binary, and needs --out");
    writeAtomically(out, [await (await import("./onnx.ts")).encodeOnnxModel(namedPolicy)]);
    return { format, text: "", files, side: null, notes: [] };
  }
  const runtime = getRuntime(policy);
  const deployment = await runtime.loadSide(namedPolicy, options);
  const sideScenario = deployment?.sideScenario;
  const text = await formatExport(format, namedPolicy, sideScenario);
  if (out !== undefined) writeAtomically(out, text);
  if (declarationPath !== undefined) {
    const contracts = await Promise.all(runtime.contracts.map(readBuildArtifact));
    writeAtomically(declarationPath, formatDeclarations(contracts, sideScenario, runtime.facade));
  }
  const lacksDeclarations = format === "module" && out !== undefined && declarationPath === undefined;
  const notes = [
    ...(deployment?.notes ?? []),
    ...getDeadlineWarnings(name, policy, { rounds: policy.frame.rounds }),
    ...(lacksDeclarations ? ["types are written only beside a .js or .mjs file"] : []),
  ];
  return { format, text, files, side: deployment?.side ?? null, notes };
}

async function formatExport(
  format: ExportFormat,
  { name, policy }: NamedPolicy,
  sideScenario: AnyScenario | undefined,
): Promise<string> {
  if (format === "json") return `${formatCompactPolicy(policy)}\n`;
  if (format === "csv") return formatPolicyCsv(policy);
  if (format === "module") {
    const { adapter, bundle, facade } = getRuntime(policy);
    if (policy.environment !== adapter.environmentId)
      throw createEnvironmentError(policy, adapter.environmentId).addContext(name);
    const components = listCodecComponents(policy);
    withErrorContext(name, () => loadPolicyModel(policy, components.length > 0 ? COMPONENT_CODECS : adapter));
    const runtimeCode = await (components.length > 0
      ? (await import("./component-bundle.ts")).bundleComponents(components)
      : readBuildArtifact(bundle));
    return formatModule(runtimeCode, policy, sideScenario, facade);
  }
  if (sideScenario === undefined) throw new InputError("the format scenario needs --scenario");
  return getRuntime(policy).formatSide(sideScenario);
}

/** Formats one row per state and action with a nonzero visit count. */
function formatPolicyCsv(policy: Policy): string {
  const [valueColumn, countColumn] = "table" in policy ? ["value", "visits"] : ["share", "choices"];
  return toCsv(
    summarizeStates(policy).flatMap(({ state, best, actions }) =>
      actions
        .filter(({ visits }) => visits !== 0)
        .map(({ action, value, visits }) => ({
          ...state,
          action,
          [valueColumn]: value,
          [countColumn]: visits,
          best: Number(action === best),
        })),
    ),
  );
}

/** Returns the path at which TypeScript resolves the declarations of the module `out`. */
function getDeclarationPath(out: string | undefined): string | undefined {
  return out !== undefined && /\.m?js$/.test(out) ? out.replace(/\.(m?)js$/, ".d.$1ts") : undefined;
}

/** Reads a build output under live/. */
function readBuildArtifact(name: string): Promise<string> {
  return readFile(new URL(`../../../live/${name}`, import.meta.url), "utf8");
}
