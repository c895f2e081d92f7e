import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { train } from "../../training/commands/train.ts";
import { preferAction } from "../live/prefer-action.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { launchChromium } from "./chromium.ts";
import { runNegym, writeFiles } from "./negym.ts";

const THREATS = { persuasion: "publish a complaint", market: "complain to the trade board" };
/** Generated beliefs can be false: in used-car, only the buyer believes that a complaint would hurt. */
const SIDES = { persuasion: "dealer", market: "2" };
const cwd = createTemporaryDirectoryFactory()();
for (const env of Object.keys(THREATS)) {
  const [policy] = (await train({ env, episodes: 600, sessions: 1, save: false, holdOutOpponents: "none" }))
    .policies;
  writeFiles(cwd, { [`${env}.json`]: formatPolicy(preferAction(policy, "ThreatDo", "hold")) });
}

async function playInTerminal(env: string, input: string, ...flags: string[]) {
  const { code, stdout, stderr } = await runNegym(
    cwd,
    ["play", "--agent", `${env}.json`, "--side", SIDES[env], "--json", ...flags],
    input,
  );
  expect(code, stderr).toBe(0);
  return { moves: JSON.parse(stdout).moves, printed: stderr };
}

test.each(Object.entries(THREATS))(
  "in the terminal, a %s policy makes only an allowed threat",
  async (env, threat) => {
    const input = "argue 99\nargue 1\noffer\nreact offended\noffer\nreject\n";
    const unarmed = await playInTerminal(env, input);
    expect(unarmed.moves.map(({ primitive }) => primitive)).toEqual([
      "Propose",
      "Promise",
      "ModifReq",
      "ModifReq",
      "ModifReq",
      "Reject",
    ]);
    expect(unarmed.printed).toMatch(
      /Not sent: the argument's number.*Not sent: their last message has no argument/s,
    );

    const { moves, printed } = await playInTerminal(env, input, "--allow-threat", threat);
    expect(moves[2]).toMatchObject({
      primitive: "ThreatDo",
      text: expect.stringContaining(`Unless we agree, I will ${threat}.`),
    });
    expect(moves[3].text).toBe("I will not be spoken to like that.");
    expect(printed).toContain(`said: "Unless we agree, I will ${threat}."`);
  },
);

test("play rejects an unknown threat, and a seat that a market policy cannot oppose", async () => {
  expect(await runNegym(cwd, "play --agent persuasion.json --allow-threat sue")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('unknown threat "sue"'),
  });
  expect(await runNegym(cwd, "play --agent market.json --order opening")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("you are the provider and answer"),
  });
});

test("on the page, the player argues and reacts, and a reload restores the match", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  for (const [env, threat] of Object.entries(THREATS)) {
    await runNegym(cwd, [
      "play",
      "--agent",
      `${env}.json`,
      "--side",
      SIDES[env],
      "--out",
      `${env}.html`,
      "--allow-threat",
      threat,
    ]);
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(cwd, `${env}.html`)).href);
    await page.getByLabel("Your argument").selectOption({ index: 1 });
    await page.getByRole("button", { name: "Send offer" }).press("Enter");
    await page.reload();
    expect(await page.locator("#their-remarks").textContent()).toContain(
      `Unless we agree, I will ${threat}.`,
    );
    await page.getByLabel("Your reaction").selectOption("I will not be spoken to like that.");
    await page.getByRole("button", { name: "Send offer" }).press("Enter");
    expect(await page.locator(".history").textContent()).toMatch(
      /spoken to like that.*Unless we agree.*you can count on me/s,
    );
  }
});
