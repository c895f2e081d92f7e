// Records which files a user's module imports, as Node's own resolver finds them.
import { realpathSync } from "node:fs";
import { registerHooks } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE_CODE_URL = new URL("../../", import.meta.url).href;

/** The imported paths of each file. It outlives a call, because Node resolves a module's imports only once. */
const importGraph = new Map<string, Set<string>>();

/** Calls `load`, and records every `import` and `require` that is resolved until it settles. */
export async function trackImports<Result>(load: () => Promise<Result>): Promise<Result> {
  const hooks = registerHooks({
    resolve(specifier, context, nextResolve) {
      const resolved = nextResolve(specifier, context);
      if (context.parentURL?.startsWith("file:") && isUserFile(specifier, resolved.url))
        importGraph.getOrInsert(fileURLToPath(context.parentURL), new Set()).add(fileURLToPath(resolved.url));
      return resolved;
    },
  });
  try {
    return await load();
  } finally {
    hooks.deregister();
  }
}

/** Lists the files that the module at `path` imported under `trackImports`, directly or not. */
export function listImportedFiles(path: string): string[] {
  const files = new Set([realpathSync(path)]);
  for (const file of files) for (const imported of importGraph.get(file) ?? []) files.add(imported);
  return [...files].slice(1);
}

/** Excludes built-in modules, installed packages and this package. */
function isUserFile(specifier: string, url: string): boolean {
  if (!url.startsWith("file:") || url.startsWith(PACKAGE_CODE_URL)) return false;
  return specifier.startsWith(".") || isAbsolute(specifier) || !url.includes("/node_modules/");
}
