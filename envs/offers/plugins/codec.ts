// The `offers` codecs with components. They wrap the stock codec, which is returned as it is if no component is named.
import { formatValue, InputError } from "../../../src/errors.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import type { ActionController, CodecSettings } from "../../core/codec.ts";
import type { CodecFactories } from "../../core/definition.ts";
import { type ExtendedSpace, extendSpace } from "../../core/plugins/features.ts";
import { ComponentError, IsolatedInstance } from "../../core/plugins/isolation.ts";
import { assertRecordMatches } from "../../core/plugins/records.ts";
import type { Registration } from "../../core/plugins/registry.ts";
import { type LabelledSpace, MultiDiscrete } from "../../core/spaces.ts";
import {
  createOffersCodec,
  createOffersNetworkCodec,
  OBSERVATION_NAMES,
  type OffersCodec,
} from "../codec.ts";
import { OffersController } from "../controller.ts";
import { TargetSearch } from "../target-search.ts";
import {
  ActionSetController,
  type ActionSetLayout,
  CLOSING_LABELS,
  createActionSpace,
  type TargetController,
} from "./action-set-controller.ts";
import { getOffersRecord } from "./behaviour.ts";
import { DEFAULT_OPPONENT_MODEL, findOffersComponent, getOffersComponent } from "./built-in.ts";
import { OpponentEstimator } from "./opponent-estimator.ts";
import type {
  ActionSetComponent,
  ComponentContext,
  ObservationComponent,
  OffersComponent,
  OpponentModelComponent,
} from "./types.ts";

/** An observation as a stock one, if any, and the components that append to it in order. */
interface ObservationChain {
  readonly stockName: string | undefined;
  readonly registrations: readonly Registration<ObservationComponent>[];
}

interface ObservationStage extends ExtendedSpace {
  readonly registration: Registration<ObservationComponent>;
}

/** The cheapest stock observation, whose controller serves a component that has no base. */
const PLACEHOLDER_OBSERVATION = "paper";

export const COMPONENT_CODECS: Required<CodecFactories<OffersView, OffersMessage>> = {
  createCodec: (settings) => createCodec(settings, createOffersCodec),
  createNetworkCodec: (settings) => createCodec(settings, createOffersNetworkCodec),
  assertComponents(records) {
    for (const record of records) {
      const registration = findOffersComponent(record.kind as OffersComponent["kind"], record.name);
      assertRecordMatches(record, registration && getOffersRecord(registration));
    }
  },
};

/** Resolves an observation's bases. @throws InputError If one is unknown. */
export function resolveObservation(name: string | undefined): ObservationChain {
  const registrations: Registration<ObservationComponent>[] = [];
  let baseName = name;
  while (baseName !== undefined && !OBSERVATION_NAMES.includes(baseName)) {
    const registration = getOffersComponent<ObservationComponent>("observation", baseName, OBSERVATION_NAMES);
    if (registrations.includes(registration))
      throw new ComponentError(registration.component, "is among its own bases");
    registrations.unshift(registration);
    baseName = registration.component.base;
  }
  return { stockName: baseName, registrations };
}

/** Returns the action set called `name`, or `undefined` for the stock actions. */
export function resolveActionSet(name = "default"): Registration<ActionSetComponent> | undefined {
  return name === "default"
    ? undefined
    : getOffersComponent<ActionSetComponent>("actions", name, ["default"]);
}

function createCodec(
  settings: Partial<CodecSettings>,
  createStockCodec: typeof createOffersCodec,
): OffersCodec {
  const actionSet = resolveActionSet(settings.actions);
  const { observation = actionSet?.component.observation, opponentModel } = settings;
  const { stockName, registrations: observations } = resolveObservation(observation);
  const hasBase = observations.length === 0 || stockName !== undefined;
  const stock = createStockCodec({ ...settings, observation: hasBase ? stockName : PLACEHOLDER_OBSERVATION });
  if (observations.length === 0 && actionSet === undefined && opponentModel === undefined) return stock;

  const model = getOffersComponent<OpponentModelComponent>(
    "opponentModel",
    opponentModel ?? DEFAULT_OPPONENT_MODEL,
  );
  let space: LabelledSpace = hasBase ? stock.observationSpace : new MultiDiscrete([]);
  const stages = observations.map((registration): ObservationStage => {
    const extension = extendSpace(space, registration.component.features, registration.component);
    space = extension.space;
    return { ...extension, registration };
  });
  const layout = actionSet && createLayout(actionSet, space, stock);
  const { attach } = createOffersCodec(stock.settings, {
    tactics: layout?.actionSpace.labels.map((label) => ({
      kind: label === "accept" || label === "reject" ? label : "offer",
    })),
    extendController(controller, view) {
      const estimator = new OpponentEstimator(model, view);
      const { context } = estimator;
      const usesModel = layout !== undefined || opponentModel !== undefined;
      // The `front` observations go on reading the stock search.
      const stockSearch =
        usesModel && controller instanceof OffersController
          ? controller.replaceSearch(new TargetSearch(view, context.estimate))
          : undefined;
      const resetController = controller.reset.bind(controller);
      controller.reset = () => {
        estimator.reset();
        stockSearch?.reset();
        resetController();
      };
      appendFeatures(controller, stages, hasBase, view, context);
      return layout === undefined
        ? controller
        : new ActionSetController(view, controller as TargetController, context, layout);
    },
  });
  if (
    opponentModel !== undefined &&
    observations.length === 0 &&
    layout === undefined &&
    stock.settings.observation.startsWith("open-ended")
  )
    throw new InputError(
      `opponentModel: the observation ${formatValue(stock.settings.observation)} selects its offers without a model; choose another`,
    );
  const usedComponents = [...observations, actionSet ?? [], opponentModel === undefined ? [] : model].flat();
  return {
    settings: {
      ...stock.settings,
      observation: observation ?? stock.settings.observation,
      actions: actionSet?.component.name,
      opponentModel,
    },
    observationSpace: layout?.extension?.space ?? space,
    actionSpace: layout?.actionSpace ?? stock.actionSpace,
    components: usedComponents.map(getOffersRecord),
    attach,
  };
}

function createLayout(
  registration: Registration<ActionSetComponent>,
  observationSpace: LabelledSpace,
  stock: OffersCodec,
): ActionSetLayout {
  const { component } = registration;
  const actionSpace = createActionSpace(component);
  const closingLabels = CLOSING_LABELS.filter((label) => actionSpace.labels.includes(label));
  return {
    registration,
    actionSpace,
    closingActions: closingLabels.map((label) => stock.actionSpace.labels.indexOf(label)),
    extension: component.features && extendSpace(observationSpace, component.features, component),
  };
}

/** Overrides both ways to observe on this one controller, so that the stock class needs no hook. */
function appendFeatures(
  controller: ActionController<OffersMessage>,
  stages: readonly ObservationStage[],
  keepsStockFeatures: boolean,
  view: OffersView,
  context: ComponentContext,
): void {
  if (stages.length === 0) return;
  const observeStock = (controller.observeInPlace ?? controller.observe).bind(controller);
  const instances = stages.map(
    ({ registration }) => new IsolatedInstance(registration, () => registration.component),
  );
  controller.observe = () => {
    const observation = observeStock();
    let features = keepsStockFeatures ? observation.features : [];
    for (const [i, instance] of instances.entries()) {
      const values = instance.call((component, wrap) => component.observe(wrap(view), wrap(context)));
      features = stages[i].appendValues(features, values);
    }
    return { features, mask: observation.mask.slice() };
  };
  controller.observeInPlace = controller.observe;
}
