import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Reads a page's fenced code blocks. `file` is set if a block's first line is a comment with a file name. */
export function readCodeBlocks(page: string) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].map(([, language, code]) => ({
    language,
    code,
    file: /^(?:#|\/\/|%) ([\w-]+\.\w+)\n/.exec(code)?.[1],
  }));
}

/** Runs shell commands in a project that has the package installed. Rejects if a command fails. */
export async function runShell(cwd: string, commands: string): Promise<string> {
  const PATH = [join(cwd, "node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, NEGYM_WORKERS: "" };
  return (await promisify(execFile)("bash", ["-euo", "pipefail", "-c", commands], { cwd, env })).stdout;
}

export function runModule(cwd: string, code: string): Promise<string> {
  writeFileSync(join(cwd, "example.mjs"), code);
  return runShell(cwd, "node example.mjs");
}
