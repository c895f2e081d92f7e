import { existsSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { GENIUSWEB_ADAPTER } from "../../../training/external/geniusweb.ts";
import { NEGMAS_ADAPTER } from "../../../training/external/negmas.ts";

afterEach(() => vi.unstubAllEnvs());

describe.each([
  ["geniusweb", GENIUSWEB_ADAPTER],
  ["negmas", NEGMAS_ADAPTER],
])("getCommand of %s", (framework, adapter) => {
  it.each([
    [undefined, "python3"],
    ["/opt/my python", "/opt/my python"],
  ])("runs the host script with NEGYM_PYTHON=%s", (variable, program) => {
    vi.stubEnv("NEGYM_PYTHON", variable);
    const command = adapter.getCommand("my_agents.v2:Agent");
    expect(command).toEqual([
      program,
      expect.stringContaining(`${framework}_host.py`),
      "my_agents.v2",
      "Agent",
    ]);
    expect(existsSync(command[1])).toBe(true);
  });

  it.each(["", "Agent", "a:", ":B", "a:B:C", "dir/a.py:B", "-m:B"])("rejects the target %j", (target) => {
    expect(() => adapter.getCommand(target)).toThrow(`expected ${framework}:MODULE:CLASS`);
  });
});
