import { Random } from "../../../src/random.ts";
import { CRITERIA, DEFAULT_CRITERION } from "../../../src/reasoning/delp/criteria.ts";
import { DEFAULT_PROTOCOL, type DebateProtocol } from "./protocols.ts";
import { DEFAULT_REVEAL_COST, type DebateScenario, getAdversary, OPPONENT, PROPONENT } from "./scenario.ts";

const CLAIM = "proposal";
/** Number of defeasible rules at scale 1. */
const BASE_RULE_COUNT = 30;
/** The probability of each random event in the construction of an argument. */
const PROBABILITIES = {
  /** The proponent gives a new argument for the claim. */
  opening: 0.2,
  /** The rule's body is a superset of the target's body, so the rule is more specific. */
  exception: 0.75,
  /** No later argument attacks the same target. */
  lastAttack: 0.5,
  firstPremise: 0.7,
  secondPremise: 0.2,
  /** The argument reuses an earlier premise of either side. */
  oldPremise: 0.2,
  /** The argument derives its conclusion through a strict rule. */
  indirect: 0.05,
  /** If the protocol allows: a fact is private (`privateFact`), and the other side has its negation (`denial`). */
  privateFact: 0.3,
  denial: 0.2,
};

/** A rule whose body contains only facts. */
interface AttackTarget {
  readonly head: string;
  readonly body: readonly string[];
}

/**
 * Generates a random debate that is valid under `protocol`. The side with fewer rules gets the next argument,
 * which attacks a rule of the other side and may bring premises that can be attacked in turn.
 */
export function generateDebate(
  seed: number,
  scale = 1,
  protocol = DEFAULT_PROTOCOL,
): Omit<DebateScenario, "name"> {
  const random = new Random(seed, "debate");
  const { shared, privateRules } = new ProgramBuilder(random, protocol, BASE_RULE_COUNT * scale);
  const sampleCriteria = () => {
    if (protocol.criteria === "common") return [DEFAULT_CRITERION];
    return random.shuffle(Object.keys(CRITERIA)).slice(0, 1 + random.nextInt(2));
  };
  const createDebater = (name: string, side: number) => ({
    name,
    rules: random.shuffle(privateRules[side]),
    criteria: sampleCriteria(),
  });
  return {
    claim: CLAIM,
    protocol,
    judge: DEFAULT_CRITERION,
    cost: DEFAULT_REVEAL_COST,
    shared,
    debaters: [createDebater("proponent", PROPONENT), createDebater("opponent", OPPONENT)],
  };
}

class ProgramBuilder {
  readonly shared: string[] = [];
  /** By side, as are `targets` and `remainingRuleCounts`. */
  readonly privateRules: string[][] = [[], []];
  private readonly targets: AttackTarget[][] = [[], []];
  /** The number of defeasible rules still to be generated. */
  private readonly remainingRuleCounts: number[];
  private readonly premises: string[] = [];
  private atomCount = 0;
  private readonly random: Random;
  private readonly knowledge: DebateProtocol["knowledge"];

  constructor(random: Random, { knowledge }: DebateProtocol, ruleCount: number) {
    this.random = random;
    this.knowledge = knowledge;
    this.remainingRuleCounts = [Math.ceil(ruleCount / 2), Math.floor(ruleCount / 2)];
    this.addArgument(PROPONENT, CLAIM, []);
    while (this.remainingRuleCounts[PROPONENT] + this.remainingRuleCounts[OPPONENT] > 0) {
      const side =
        this.remainingRuleCounts[OPPONENT] > this.remainingRuleCounts[PROPONENT] ? OPPONENT : PROPONENT;
      const targets = this.targets[getAdversary(side)];
      if (targets.length > 0 && !(side === PROPONENT && this.sampleEvent("opening")))
        this.addAttack(side, targets);
      else this.addArgument(side, side === PROPONENT ? CLAIM : `~${CLAIM}`, []);
    }
  }

  private addAttack(side: number, targets: AttackTarget[]): void {
    const index = this.random.nextInt(targets.length);
    const { head, body } = targets[index];
    if (this.sampleEvent("lastAttack")) targets.splice(index, 1);
    this.addArgument(
      side,
      head.startsWith("~") ? head.slice(1) : `~${head}`,
      this.sampleEvent("exception") ? body : [],
    );
  }

  private addArgument(side: number, head: string, facts: readonly string[]): void {
    this.remainingRuleCounts[side]--;
    const premises =
      this.premises.length > 0 && this.sampleEvent("oldPremise") ? [this.random.pick(this.premises)] : [];
    for (const event of ["firstPremise", "secondPremise"] as const) {
      if (this.remainingRuleCounts[side] > 0 && this.sampleEvent(event)) premises.push(this.addPremise(side));
    }
    const body = [...facts, ...premises, this.addFact(side)];
    if (premises.length === 0) this.targets[side].push({ head, body });
    const defeasibleHead = this.sampleEvent("indirect") ? this.createAtom("q") : head;
    if (defeasibleHead !== head) this.shared.push(`${head} <- ${defeasibleHead}`);
    this.privateRules[side].push(`${defeasibleHead} -< ${body.join(", ")}`);
  }

  private addPremise(side: number): string {
    this.remainingRuleCounts[side]--;
    const target = { head: this.createAtom("p"), body: [this.addFact(side)] };
    this.privateRules[side].push(`${target.head} -< ${target.body[0]}`);
    this.targets[side].push(target);
    this.premises.push(target.head);
    return target.head;
  }

  private addFact(side: number): string {
    const fact = this.createAtom("f");
    const isPrivate = this.knowledge !== "shared" && this.sampleEvent("privateFact");
    (isPrivate ? this.privateRules[side] : this.shared).push(fact);
    if (isPrivate && this.knowledge === "conflict-free-subsets" && this.sampleEvent("denial"))
      this.privateRules[getAdversary(side)].push(`~${fact}`);
    return fact;
  }

  private createAtom(prefix: string): string {
    return `${prefix}${++this.atomCount}`;
  }

  private sampleEvent(event: keyof typeof PROBABILITIES): boolean {
    return this.random.next() < PROBABILITIES[event];
  }
}
