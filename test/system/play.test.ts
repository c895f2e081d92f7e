import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { LiveAgent } from "../../live/index.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { trainPolicy } from "../live/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { INJECTION_TEXT } from "../training/report/records.ts";
import { launchChromium } from "./chromium.ts";
import { startListeningCommand } from "./listening.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const { scenario } = await loadScenario("used-car");
const policy = trainPolicy(scenario, {}, { side: "buyer", rounds: 8 });
const unusualScenario = {
  attributes: {
    [INJECTION_TEXT]: [`a${INJECTION_TEXT}`, "\u001b[31mred"],
    fee: { min: 1, max: 3, optional: true },
    place: { fixed: "here" },
  },
  parties: {
    [`b${INJECTION_TEXT}`]: {
      preferences: {
        [INJECTION_TEXT]: { weight: 1, scores: { [`a${INJECTION_TEXT}`]: 1, "\u001b[31mred": 0 } },
        fee: { weight: 1, prefer: "lower" },
      },
    },
    [`c${INJECTION_TEXT}`]: {
      preferences: {
        [INJECTION_TEXT]: { weight: 1, scores: { [`a${INJECTION_TEXT}`]: 0, "\u001b[31mred": 1 } },
        fee: { weight: 1, prefer: "higher" },
      },
    },
  },
};
const LONG_CHOICE = "delivered to the door of each of the shops, before nine in the morning";
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true };
const cwd = writeFiles(createTemporaryDirectoryFactory()(), {
  "policy.json": formatPolicy(policy),
  "odd.json": JSON.stringify({ name: INJECTION_TEXT, ...unusualScenario }),
  "hidden.json": formatPolicy({ ...policy, hiddenDeadline: true }),
  "wordy.json": JSON.stringify({
    attributes: { delivery: [LONG_CHOICE, "collected"] },
    parties: { buyer: { preferences: { delivery: { prefer: LONG_CHOICE } } } },
  }),
  "meek.mjs": 'export default { create: () => ({ respond: () => ({ primitive: "Accept" }) }) };',
});
const PRICES = ["12000", "11750", "11500"];

async function playInTerminal(line: string, input: string) {
  const { code, stdout, stderr } = await runNegym(cwd, `play ${line} --json`, input);
  expect(code, stderr).toBe(0);
  return { ...JSON.parse(stdout), printed: stderr };
}

const TERMINAL_INPUT = `${PRICES.map((price) => `price=${price}\n`).join("")}accept\n`;

describe("in the terminal", () => {
  test("a policy plays its trained seat, and makes the same moves as a LiveAgent", async () => {
    const { side, moves, printed } = await playInTerminal("--agent policy.json", TERMINAL_INPUT);
    const session = new LiveAgent(policy, scenario).open({ opens: true });
    while (session.status === "running") session.receive(moves[session.turns]);
    expect(side).toBe("dealer");
    expect(session.moves).toMatchObject(moves);
    expect(printed).toMatch(/round 1 of 8> .*Pareto front/s);
  });

  test("with no flags and no input it shows the first offer and ends", async () => {
    const { code, stdout } = await runNegym(cwd, "play");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/dealer \[0\.\d\d\] price=.*you walked away/s)]);
  });

  test("a module agent plays, and escape sequences in names are not printed", async () => {
    const { ending, printed } = await playInTerminal(
      "--scenario odd.json --agent meek.mjs --order opening",
      "fee=2\n",
    );
    expect(ending).toBe("deal");
    expect(printed).not.toContain("\u001b");
  });

  test.each([
    ["--agent bulware", 'did you mean "boulware"'],
    ["--agent league", "is a group"],
    ["--order first", "order"],
    ["--agent policy.json --side buyer", "has not learned"],
    ["--agent policy.json --rounds 9", "trained for 8 rounds"],
    ["--agent meek.mjs --out never.html", "only in the terminal"],
    ["--out policy.json", "--force"],
  ])("play %s is refused", async (flags, expectedMessage) => {
    const { code, stderr } = await runNegym(cwd, `play ${flags}`);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^negym: .*\n$/)]);
    expect(stderr).toContain(expectedMessage);
  });
});

describe("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  }, 60_000);
  afterAll(() => browser?.close());

  /** Opens a page, and fails the test if the page sends a request, logs, throws or shows a dialog. */
  async function openPage(url: string, options?: BrowserContextOptions): Promise<Page> {
    const page = await browser.newPage(options);
    const unexpectedEvents: string[] = [];
    page.on("request", (request) => request.isNavigationRequest() || unexpectedEvents.push(request.url()));
    page.on("console", (message) => unexpectedEvents.push(message.text()));
    page.on("pageerror", ({ message }) => unexpectedEvents.push(message));
    page.on("dialog", (dialog) => unexpectedEvents.push(dialog.message()));
    onTestFinished(() => expect(unexpectedEvents).toEqual([]));
    page.setDefaultTimeout(15_000);
    await page.goto(url);
    return page;
  }

  test("the served page works after its server stops, and matches the terminal", async () => {
    const { url, client, stop } = await startListeningCommand(cwd, "play --agent policy.json --web");
    expect((await client.withHeaders({ origin: "https://shop.example" }).sendRequest("/")).code).toBe(403);
    const page = await openPage(url);
    expect(await stop("SIGINT")).toBe(0);
    for (const [agent, seed] of [
      ["policy.json", 0],
      ["atlas3", 1],
    ] as const) {
      if (seed > 0) {
        await page.getByText("Change agent").click();
        await page.getByLabel("Agent").selectOption(agent);
        await page.getByText("Start new game").click();
      }
      const { printed, moves } = await playInTerminal(
        `--agent ${agent} --side dealer --rounds 8 --seed ${seed}`,
        TERMINAL_INPUT,
      );
      for (const price of PRICES.slice(0, (moves.length - 1) >> 1)) {
        await page.getByLabel("price").fill(price);
        await page.getByText("Send offer").click();
      }
      if (moves.length % 2 === 0) await page.getByText("Accept theirs").click();
      if (await page.getByRole("alertdialog").isVisible()) await page.getByText("Accept anyway").click();
      const summaryLines = await page.locator("section :is(h2, p)").allTextContents();
      expect(summaryLines.length).toBeGreaterThan(2);
      for (const line of summaryLines) expect(printed).toContain(line);
      expect(await page.locator(".history tbody tr").count()).toBe(moves.length - 1);
      expect(await page.locator("svg .front circle").count()).toBeGreaterThan(10);
    }
  });

  test("an exported page shows names as text, and blocks invalid offers", async () => {
    const { page: file } = await runNegymJson(
      cwd,
      "play --scenario odd.json --agent hardliner --out odd.html",
    );
    const page = await openPage(pathToFileURL(join(cwd, file)).href);
    expect(await page.locator("h1").textContent()).toBe(INJECTION_TEXT);
    await page.getByLabel("fee").fill("9");
    expect(await page.getByRole("alert").textContent()).toContain("from 1 to 3");
    expect(await page.getByText("Send offer").isDisabled()).toBe(true);
    await page.getByLabel("fee").fill("");
    await page.getByText("Send offer").click();
    await page.getByText("Start from theirs").click();
    expect(await page.getByLabel("fee").inputValue()).toBe("3");
    await page.getByText("Walk away").click();
    expect(await page.locator("svg").textContent()).toContain(`worth to c${INJECTION_TEXT}`);
    expect(await page.locator("img, a").count()).toBe(0);
    await page.getByText("Play again").click();
    expect(await page.locator("form h2").textContent()).toBe("Round 1 of 10");
  });

  async function exportPage(flags: string, options?: BrowserContextOptions): Promise<Page> {
    const { page: file } = await runNegymJson(cwd, `play ${flags} --out page.html --force`);
    return openPage(pathToFileURL(join(cwd, file)).href, options);
  }

  const getHeading = (page: Page) => page.locator("main h2").first();

  /** Checks that `locator` is inside the viewport, and that no other element covers its centre. */
  function isOnScreen(locator: Locator): Promise<boolean> {
    return locator.evaluate((node) => {
      const { left, top, right, bottom } = node.getBoundingClientRect();
      const { innerWidth, innerHeight, document } = node.ownerDocument.defaultView;
      const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
      return isInside && node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    });
  }

  test("on a phone, the round, the buttons and the result are on screen, and a double click spends one round", async () => {
    const page = await exportPage("--scenario supply-contract --agent pretrained", PHONE);
    const send = page.getByText("Send offer");
    expect(await page.locator("main").textContent()).toMatch(/A factory buys.*1000 to 5000 by 500/s);
    expect(await page.locator("main").textContent()).not.toContain("A pallet costs you");
    for (const round of [1, 2]) {
      expect(await getHeading(page).textContent()).toBe(`Round ${round} of 10`);
      expect([await isOnScreen(getHeading(page)), await isOnScreen(send)]).toEqual([true, true]);
      await send.dblclick();
    }
    const offers = await page.locator(".history").textContent();
    await page.reload();
    expect(await page.locator(".history").textContent()).toBe(offers);
    expect(await getHeading(page).textContent()).toBe("Round 3 of 10");

    await page.getByText("Accept theirs").tap();
    expect(await page.getByRole("alertdialog").textContent()).toContain("than no deal (47,268 EUR)");
    await page.getByText("Accept anyway").dblclick();
    expect(await getHeading(page).textContent()).toBe("Deal at a loss: you accepted in round 3.");
    for (const locator of [getHeading(page), page.locator(".terms")])
      expect(await isOnScreen(locator)).toBe(true);
    expect(await page.locator(".terms").textContent()).toMatch(
      /the deal.*Nash point.*payment days.*118,764 EUR/,
    );
    expect(await page.locator("html").evaluate((node) => node.scrollWidth)).toBe(PHONE.viewport.width);
  });

  test("on a phone, a menu shows the whole of a long value", async () => {
    const page = await exportPage("--scenario wordy.json", PHONE);
    const value = page.locator("main .menu span");
    expect(await value.textContent()).toBe(LONG_CHOICE);
    expect(await value.evaluate((node) => node.getClientRects().length)).toBeGreaterThan(1);
    await page.getByLabel("delivery").selectOption("collected");
    expect(await value.textContent()).toBe("collected");
    expect(await page.locator("html").evaluate((node) => node.scrollWidth)).toBe(PHONE.viewport.width);
  });

  test("the keyboard alone plays a match, browses the agents without losing it, and changes the seat", async () => {
    const page = await exportPage("--agent policy.json", PHONE);
    const { keyboard } = page;
    async function tabTo(target: Locator, key = "Tab") {
      for (let count = 0; (await target.and(page.locator(":focus")).count()) === 0; count++) {
        expect(count).toBeLessThan(30);
        await keyboard.press(key);
      }
      expect(await isOnScreen(target)).toBe(true);
    }
    await tabTo(page.getByLabel("price"));
    await keyboard.type("11750");
    await tabTo(page.getByLabel("Call this offer final"));
    await keyboard.press("Space");
    await tabTo(page.getByText("Send offer"));
    for (let repeat = 0; repeat < 3; repeat++) await keyboard.down("Enter");
    await keyboard.up("Enter");
    expect(await page.locator(".yours").allTextContents()).toEqual([
      expect.stringMatching(/\(final\).*11750/),
    ]);

    await tabTo(page.getByText("Change agent"), "Shift+Tab");
    await keyboard.press("Enter");
    await tabTo(page.getByLabel("Your side"));
    await keyboard.press("ArrowUp");
    expect(await page.locator("details").textContent()).toContain("has not learned to play");
    expect(await page.getByText("Start new game").isDisabled()).toBe(true);
    await tabTo(page.getByLabel("Agent"), "Shift+Tab");
    await keyboard.press("ArrowDown");
    expect(await page.locator("#agent-summary").textContent()).toContain("pretrained: the bundled network");
    expect(await page.locator(".yours").count()).toBe(1);
    await tabTo(page.getByLabel("Who opens"));
    await keyboard.press("ArrowUp");
    await tabTo(page.getByText("Start new game"));
    await keyboard.press("Enter");
    expect(await page.locator(".briefing").textContent()).toMatch(/You are buyer, and pretrained.*you open/);

    await tabTo(page.getByLabel("price"));
    await keyboard.press("Enter");
    await tabTo(page.getByText("Walk away"));
    await keyboard.press("Enter");
    expect(await page.locator(":focus").textContent()).toBe("No deal: you walked away in round 2.");
  });

  test("Escape cancels the acceptance of an offer that is worth less than no deal", async () => {
    const page = await exportPage("--agent hardliner --side buyer --order answering", PHONE);
    await page.getByText("Accept theirs").press("Enter");
    expect(await page.getByRole("alertdialog").isVisible()).toBe(true);
    await page.keyboard.press("Escape");
    await page.getByText("Walk away").press("Enter");
    expect(await page.locator(":focus").textContent()).toBe("No deal: you walked away in round 1.");
  });

  test("a policy with a hidden deadline plays at any deadline, and the page says that it is hidden", async () => {
    const page = await exportPage("--agent hidden.json --rounds 3");
    expect(await page.locator(".briefing").textContent()).toMatch(/3 rounds.*not told the deadline/);
    await page.getByText("Send offer").click();
    expect(await getHeading(page).textContent()).toBe("Round 2 of 3");
  });
});
