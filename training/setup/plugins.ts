// Plugin files: modules whose default export is a component or a list of components.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  addRegistration,
  formatComponent,
  listRegistrations,
  type Registration,
} from "../../envs/core/plugins/registry.ts";
import { type Component, validateComponents } from "../../policies/components.ts";
import { getErrorMessage, InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { hashContent } from "../support/digest.ts";
import type { OneOrMany } from "../support/lists.ts";
import { parsePathList, readSourceFile } from "../support/read-file.ts";
import { listImportedFiles, trackImports } from "./module-imports.ts";

/** A plugin file, as it was when this thread imported it. */
export interface Plugin {
  /** The file, and the user's files that it imports. */
  readonly files: readonly string[];
  /** Covers the content of `files`. */
  readonly digest: string;
  readonly registrations: readonly Registration[];
}

/** By absolute path. Node evaluates a module only once, so a later edit of the file must not change its digest. */
const plugins = new Map<string, Plugin>();

/**
 * Imports plugin files, and registers their components. A plugin runs with the user's permissions.
 * @throws InputError If a file is invalid or throws, or if two define the same component.
 */
export async function loadPlugins(paths: OneOrMany<string>): Promise<Plugin[]> {
  const loaded: Plugin[] = [];
  const pathsByLabel = new Map<string, string>();
  for (const path of parsePathList<never>(paths)) {
    const plugin = plugins.get(resolve(path)) ?? (await importPlugin(path));
    plugins.set(resolve(path), plugin);
    loaded.push(plugin);
    for (const label of plugin.registrations.map(({ component }) => formatComponent(component))) {
      const otherPath = pathsByLabel.getOrInsert(label, path);
      if (resolve(otherPath) !== resolve(path))
        throw new InputError(`${path}: ${label} is also defined in ${otherPath}`);
    }
  }
  for (const { registrations } of loaded) registrations.forEach(addRegistration);
  return loaded;
}

/** Lists the plugin files of the registered components, so that loading them in turn gives another thread the same. */
export function listPluginPaths(): string[] {
  return [...new Set(listRegistrations().flatMap(({ plugin }) => plugin?.path ?? []))];
}

async function importPlugin(path: string): Promise<Plugin> {
  const absolutePath = resolve(path);
  const { bytes } = await readSourceFile(path, LIMITS.policyBytes);
  const moduleExports: { default?: unknown } = await trackImports(
    () => import(pathToFileURL(absolutePath).href),
  ).catch((cause: unknown) => {
    throw new InputError(`${path}: the plugin failed to load: ${getErrorMessage(cause)}`, { cause });
  });
  if (moduleExports.default === undefined)
    throw new InputError(`${path}: the plugin has no default export; expected a component or a list of them`);
  const validated = withErrorContext(path, () => validateComponents(moduleExports.default));
  const importedFiles = listImportedFiles(path);
  // Sorted, because concurrent imports are resolved in no fixed order.
  const importDigests = importedFiles.map((file) => hashContent(readFileSync(file))).sort();
  const digest = hashContent([hashContent(bytes), ...importDigests].join());
  const registrations = validated.map(({ component }) => ({
    component,
    plugin: { path: absolutePath, source: computeSourceDigest(component, digest) },
  }));
  return { files: [path, ...importedFiles], digest, registrations };
}

/**
 * A component that a policy plays with is identified by its own functions, so that the file can gain others.
 * A reward scheme or a learner is only compared between a run and its workers, so the whole plugin identifies it.
 */
function computeSourceDigest(component: Component, pluginDigest: string): string {
  if (component.kind === "reward" || component.kind === "learner") return pluginDigest;
  const code = `${component.kind === "observation" ? component.observe : component.create}`;
  // Comments and formatting are ignored.
  return hashContent(code.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "").replace(/[\s;,()'"`]/g, ""));
}
