// Bundles the live runtime with the code of a policy's components, for an exported module.
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import { type BuildFailure, build, transform } from "esbuild";
import {
  type ComponentKind,
  type ComponentRecord,
  findRegistration,
  formatComponent,
  type Registration,
} from "../../../envs/core/plugins/registry.ts";
import { InputError } from "../../../src/errors.ts";

const RUNTIME_PATH = fileURLToPath(
  new URL(`../../../live/components${extname(import.meta.url)}`, import.meta.url),
);
const UNBOUND_MARKER = "$unbound$";

/**
 * Returns an ES module like the live bundle, which registers the components of `records` when it loads.
 * @throws InputError If a component's code cannot run in a module that has no imports.
 */
export async function bundleComponents(records: readonly ComponentRecord[]): Promise<string> {
  const registrations = records.flatMap(
    ({ kind, name }) => findRegistration(kind as ComponentKind, name) ?? [],
  );
  const runtime = JSON.stringify(RUNTIME_PATH);
  const statements = await Promise.all(registrations.map(formatRegistration));
  const contents = `export * from ${runtime};
import { registerComponents } from ${runtime};
${statements.join("\n")}`;
  try {
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: process.cwd() },
      bundle: true,
      minify: true,
      format: "esm",
      target: "es2023",
      // The bundle becomes a function's body, and must end with its exports.
      supported: { "top-level-await": false },
      legalComments: "inline",
      write: false,
      logLevel: "silent",
    });
    return outputFiles[0].text;
  } catch (cause) {
    const [error] = (cause as Partial<BuildFailure>).errors ?? [];
    if (error === undefined) throw cause;
    throw new InputError(
      `the plugin of ${registrations.map(({ component }) => formatComponent(component)).join(" and ")} cannot be exported, ` +
        `because a module must also run in a browser: ${error.location?.file}:${error.location?.line}: ${error.text}`,
      { cause },
    );
  }
}

async function formatRegistration({ component, plugin }: Registration, index: number): Promise<string> {
  if (plugin === undefined) return `registerComponents(${await formatComponentCode(component)});`;
  const [kind, name, path] = [component.kind, component.name, plugin.path].map((text) =>
    JSON.stringify(text),
  );
  return `import plugin${index} from ${path};
registerComponents([plugin${index}].flat().filter(({ kind, name }) => kind === ${kind} && name === ${name}));`;
}

/** Writes a component of a program as an expression. @throws InputError If it uses a variable of that program. */
async function formatComponentCode(component: Registration["component"]): Promise<string> {
  const members = Object.entries(component).map(([key, value]) => {
    if (typeof value !== "function") return `${key}: ${JSON.stringify(value)}`;
    return String(value).startsWith(`${key}(`) ? String(value) : `${key}: ${value}`;
  });
  const code = `{ ${members.join(",\n")} }`;
  // esbuild replaces an identifier only where no enclosing scope declares it.
  const names = code.match(/[\p{ID_Start}_$][\p{ID_Continue}$]*/gu)?.filter(isProgramVariableName) ?? [];
  const define = Object.fromEntries(names.map((name) => [name, `${UNBOUND_MARKER}.${name}`]));
  const markedCode = await transform(`(${code}).name`, { define, charset: "utf8" }).then(
    (result) => result.code,
    () => undefined,
  );
  const unboundName = markedCode?.split(`${UNBOUND_MARKER}.`)[1]?.match(/^[\p{ID_Continue}$]+/u)?.[0];
  if (markedCode !== undefined && unboundName === undefined) return code;
  const cause =
    unboundName === undefined ? "has no source text" : `uses the program's variable ${unboundName}`;
  throw new InputError(
    `${formatComponent(component)} ${cause}, so a module cannot include it; define it in a plugin file`,
  );
}

/** Excludes globals and reserved words. The script is compiled, and never run. */
function isProgramVariableName(name: string): boolean {
  try {
    new Script(`"use strict"; let ${name};`);
    return !(name in globalThis);
  } catch {
    return false;
  }
}
