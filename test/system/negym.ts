import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface CommandResult {
  readonly code: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

/** Removes the lines of progress, whose number depends on the machine's speed. */
export function removeProgressLines(stderr: string): string {
  return stderr.replace(/^progress: .*\n/gm, "");
}

/** Runs the built command in `cwd`. A `commandLine` that is a string is split at spaces, and `input` is the whole of stdin. */
export function runNegym(cwd: string, commandLine: string | string[], input = ""): Promise<CommandResult> {
  const commandArguments = typeof commandLine === "string" ? commandLine.split(" ") : commandLine;
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...commandArguments], { cwd }, (error, stdout, stderr) =>
      resolve({
        code: error === null ? 0 : (error.code ?? "killed"),
        stdout,
        stderr: removeProgressLines(stderr),
      }),
    )
      // A command that does not read stdin may exit before `input` is written.
      .stdin?.on("error", () => {})
      .end(input);
  });
}

/** Runs the command with `--json`, and parses its output. Throws if the exit code is not 0. */
export async function runNegymJson(cwd: string, commandLine: string) {
  const { code, stdout, stderr } = await runNegym(cwd, `${commandLine} --json`);
  if (code !== 0) throw new Error(`negym ${commandLine} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Writes `files` into `directory`, and returns `directory`. */
export function writeFiles(directory: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return directory;
}
