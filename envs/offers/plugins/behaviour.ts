// Identifies a component by what it computes, which survives comments, transpilers and bundlers.
// Policy files store these digests, so the scenario and the order of the draws must never change.
import { getOrCompute } from "../../../src/cache.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import { Random } from "../../../src/random.ts";
import type { Profile, Scenario } from "../../../src/scenarios/scenario.ts";
import { ComponentError, IsolatedInstance } from "../../core/plugins/isolation.ts";
import { type ComponentRecord, createRecord, type Registration } from "../../core/plugins/registry.ts";
import { OffersGame } from "../game.ts";
import { DEFAULT_OPPONENT_MODEL, getOffersComponent } from "./built-in.ts";
import { OpponentEstimator } from "./opponent-estimator.ts";
import type {
  ActionSetComponent,
  ComponentContext,
  OffersComponent,
  OpponentModelComponent,
} from "./types.ts";

const ROUND_COUNT = 40;
const MAX_VALUE = 6;
const MAX_ACTIONS_PER_TURN = 8;

function createProfile(name: string, weights: number[], reservation: number, discount: number): Profile {
  const topScore = Number(name === "first");
  const scores = [
    [0, 1 - topScore],
    [MAX_VALUE, topScore],
  ] as const;
  const terms = weights.map((weight) => ({ weight, scores }));
  return { name, utility: { type: "additive", terms }, reservation, discount };
}

const SCENARIO: Scenario = {
  name: "probe",
  attributes: ["a", "b", "c"].map((name) => ({ name, type: "integer", min: 0, max: MAX_VALUE })),
  profiles: [
    createProfile("first", [0.53, 0.31, 0.16], 0, 1),
    createProfile("second", [0.11, 0.27, 0.62], 0.3, 0.7),
  ],
};

const recordsByRegistration = new WeakMap<Registration, ComponentRecord>();

/** Returns the record of a component. @throws ComponentError If its results vary between equal sessions. */
export function getOffersRecord(registration: Registration<OffersComponent>): ComponentRecord {
  return getOrCompute(recordsByRegistration, registration, () => {
    if (registration.isBuiltIn) return createRecord(registration);
    const [results, repeatedResults] = [0, 1].map((seed) => runProbeSessions(registration, seed));
    if (results !== repeatedResults)
      throw new ComponentError(
        registration.component,
        "gave different results in two equal sessions; it must use no random numbers, clock or shared state",
      );
    // Seeding hashes the whole text, in the same way on every platform.
    const behaviour = new Random(results).nextInt(2 ** 32).toString(16);
    return { ...createRecord(registration), behaviour };
  });
}

/** Returns the component's results at every turn of four sessions, as text. @param seed Seeds only `view.random`. */
function runProbeSessions(registration: Registration<OffersComponent>, seed: number): string {
  const game = new OffersGame(SCENARIO, ROUND_COUNT);
  const offerRandom = new Random(0, "probe");
  const builder = new OutcomeBuilder(game.view(0).space);
  const { labels, features } = registration.component as Partial<ActionSetComponent>;
  const results: unknown[] = [labels, features?.map((feature) => Object.entries(feature).sort())];
  for (const seat of game.seats) {
    game.reset({ seed, opener: game.getOpener(seat) });
    const probe = createProbe(registration, game.view(seat.side));
    while (game.session.ending === undefined) {
      const { toMove } = game.session;
      try {
        if (toMove === seat.side) results.push(probe());
      } catch (error) {
        // A component may be written for one scenario's attributes.
        if (!(error instanceof ComponentError)) throw error;
        results.push("failed");
      }
      builder.setLevel(offerRandom.nextInt(SCENARIO.attributes.length), offerRandom.nextInt(MAX_VALUE + 1));
      game.step(game.view(toMove).offer(builder.buildOutcome()));
    }
  }
  // Engines differ in the last digits of functions such as `Math.exp`.
  return JSON.stringify(results, (_, value) => (typeof value === "number" ? value.toPrecision(6) : value));
}

function createProbe(registration: Registration<OffersComponent>, view: OffersView): () => unknown {
  const { component } = registration;
  const { context } = new OpponentEstimator(
    component.kind === "opponentModel"
      ? { component }
      : getOffersComponent<OpponentModelComponent>("opponentModel", DEFAULT_OPPONENT_MODEL),
    view,
  );
  if (component.kind === "actions") return createActionSetProbe(component, view, context);
  if (component.kind === "opponentModel")
    return () => [view.received.last, view.sent.last].map((offer) => offer && context.estimate(offer));
  const isolated = new IsolatedInstance(registration, () => component);
  return () => isolated.call((instance, wrap) => instance.observe(wrap(view), wrap(context)));
}

function createActionSetProbe(
  component: ActionSetComponent,
  view: OffersView,
  context: ComponentContext,
): () => unknown {
  const isolated = new IsolatedInstance({ component }, (wrap) => component.create(wrap(view), wrap(context)));
  const random = new Random(view.side, "actions");
  return () =>
    isolated.call((instance) => {
      const results: unknown[] = [];
      for (let i = 0, tactic: unknown; tactic === undefined && i < MAX_ACTIONS_PER_TURN; i++) {
        const legalActions = component.labels?.flatMap((_, action) =>
          (instance.isLegal?.(action) ?? true) ? action : [],
        );
        results.push(legalActions, instance.observe?.());
        tactic = instance.choose(legalActions === undefined ? random.next() : random.pick(legalActions));
        results.push(tactic);
      }
      return results;
    });
}
