import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { MediationGame } from "../../../../envs/mediation/game.ts";
import { generateMediation } from "../../../../envs/mediation/model/generate.ts";
import type { MediationMessage } from "../../../../envs/mediation/model/locutions.ts";
import { readMediation } from "../../../../envs/mediation/model/read.ts";
import type { MediationScenario } from "../../../../envs/mediation/model/scenario.ts";

export const readBundledText = (name: string) =>
  readFileSync(new URL(`../../../../scenarios/mediation/${name}.yaml`, import.meta.url), "utf8");
export const parseScenario = (text: string) =>
  readMediation({ name: "case.yaml", bytes: new TextEncoder().encode(text) });
export const SALARY = parseScenario(readBundledText("salary"));
export const RESERVOIR = parseScenario(readBundledText("reservoir"));
export const generateScenario = (seed: number) => ({ name: `${seed}`, ...generateMediation(seed, 1) });

/** Plays lines such as "farm propose-deal release(high)". Parties whose turns come in between send `wait`. */
export class ScriptedDialogue {
  readonly game: MediationGame;

  constructor(scenario: MediationScenario, ...lines: string[]) {
    this.game = new MediationGame(scenario, 100);
    this.game.reset();
    this.playLines(...lines);
  }

  /** Returns the violation's detail, or `undefined` if `line` is legal. */
  sendLine(line: string): string | undefined {
    const { game } = this;
    const { parties } = game.frame;
    const [speaker, primitive, ...words] = line.split(" ");
    while (parties[game.session.toMove] !== speaker) expect(game.step({ primitive: "wait" })).toBeUndefined();
    const terms = words.filter((word) => word.includes("("));
    const message = {
      primitive,
      ...(terms.length > 0 && { deal: game.view(0).dialogue.agenda.parseDeal(...terms) }),
      ...(parties.includes(words[0]) && { proposer: parties.indexOf(words[0]) }),
      ...(words.length > 0 && terms.length === 0 && { argument: this.findArgument(words[0]) }),
    };
    return game.step(message as MediationMessage)?.detail;
  }

  playLines(...lines: string[]): this {
    for (const line of lines) expect(this.sendLine(line), line).toBeUndefined();
    return this;
  }

  findArgument(name: string) {
    const { game } = this;
    return game.frame.parties
      .flatMap((_, party) => game.view(party).arguments)
      .find((argument) => argument.name === name);
  }
}
