// Appends a component's declared features to an observation space.
import { formatValue } from "../../../src/errors.ts";
import { Discrete, type LabelledSpace, MultiDiscrete, NamedBox } from "../spaces.ts";
import { ComponentError } from "./isolation.ts";
import type { BaseComponent } from "./registry.ts";

/** One number that a component observes. */
export type Feature = { readonly name: string } & (
  | /** The number is an index into `labels`. */ { readonly labels: readonly string[] }
  | /** The number is binned at these ascending edges, and may be infinite. */ {
      readonly edges: readonly number[];
    }
  | /** The number is real and within these bounds. Only a network can observe it. */ {
      readonly range: readonly [min: number, max: number];
    }
);

/** A space with more features, and the function that builds its members. */
export interface ExtendedSpace {
  readonly space: LabelledSpace;
  /** @throws ComponentError If `values` do not match the declared features. */
  appendValues(baseValues: readonly number[], values: readonly number[]): number[];
}

/** Reports summarise a network that has no discrete feature by thirds of its first few real ones. */
const SUMMARY_FEATURE_COUNT = 4;
const THIRD_LABELS = ["low", "middle", "high"];

/** Appends `features` to `base`. If any feature of either is real, the discrete ones are one-hot encoded. */
export function extendSpace(
  base: LabelledSpace,
  features: readonly Feature[],
  component: BaseComponent,
): ExtendedSpace {
  const discreteFeatures = features.map(createDiscreteFeature);
  const addedFeatures = discreteFeatures.filter((feature) => feature !== undefined);
  const encodeValues = (values: readonly number[]): number[] => {
    if (!Array.isArray(values) || values.length !== features.length)
      throw new ComponentError(
        component,
        `observed ${formatValue(values)}; expected an array of ${features.length} numbers, one for each feature`,
      );
    return features.map((feature, i) => encodeValue(feature, values[i], component));
  };
  if (base instanceof MultiDiscrete && addedFeatures.length === features.length) {
    return {
      space: new MultiDiscrete([...base.features, ...addedFeatures]),
      appendValues: (baseValues, values) => baseValues.concat(encodeValues(values)),
    };
  }
  const isBaseReal = base instanceof NamedBox;
  const baseColumns = isBaseReal ? base.names : base.features;
  const columns = [...baseColumns, ...discreteFeatures.map((feature, i) => feature ?? features[i].name)];
  const hasOneHotColumns = columns.some((column) => typeof column !== "string");
  return {
    space: createRealSpace(columns, isBaseReal ? base : undefined),
    appendValues(baseValues, values) {
      const allValues = baseValues.concat(encodeValues(values));
      if (!hasOneHotColumns) return allValues;
      const inputs: number[] = [];
      for (const [i, column] of columns.entries()) {
        if (typeof column === "string") inputs.push(allValues[i]);
        else for (let value = 0; value < column.size; value++) inputs.push(Number(value === allValues[i]));
      }
      return inputs;
    },
  };
}

/** @param columns A name for each real feature, and a `Discrete` for each one-hot one. */
function createRealSpace(columns: readonly (string | Discrete)[], base: NamedBox | undefined): NamedBox {
  const names: string[] = [];
  const oneHotColumns: { feature: Discrete; start: number }[] = [];
  for (const column of columns) {
    if (typeof column === "string") names.push(column);
    else {
      oneHotColumns.push({ feature: column, start: names.length });
      names.push(...column.labels.map((label) => `${column.name}: ${label}`));
    }
  }
  if (base === undefined && oneHotColumns.length === 0) {
    const thirds = names.slice(0, SUMMARY_FEATURE_COUNT).map((name) => new Discrete(name, THIRD_LABELS));
    return new NamedBox(names, new MultiDiscrete(thirds), (values) =>
      thirds.map((_, i) => Math.min(2, Math.floor(3 * values[i]))),
    );
  }
  const summaryFeatures = [
    ...(base?.summarySpace.features ?? []),
    ...oneHotColumns.map(({ feature }) => feature),
  ];
  return new NamedBox(names, new MultiDiscrete(summaryFeatures), (values) => [
    ...(base?.summariseValues(values) ?? []),
    ...oneHotColumns.map(({ start }) => values.indexOf(1, start) - start),
  ]);
}

function createDiscreteFeature(feature: Feature): Discrete | undefined {
  if ("labels" in feature) return new Discrete(feature.name, feature.labels);
  if (!("edges" in feature)) return undefined;
  const { name, edges } = feature;
  return new Discrete(name, [...edges.map((edge) => `up to ${edge}`), `over ${edges.at(-1)}`]);
}

/** Returns the index of a discrete value, or a real value scaled to [0, 1]. */
function encodeValue(feature: Feature, value: unknown, component: BaseComponent): number {
  const number = typeof value === "number" ? value : Number.NaN;
  let expected = "a number";
  if ("range" in feature) {
    const { range } = feature;
    if (number >= range[0] && number <= range[1]) return (number - range[0]) / (range[1] - range[0]);
    expected = `a number from ${range[0]} to ${range[1]}`;
  } else if ("labels" in feature) {
    if (feature.labels[number] !== undefined) return number + 0;
    expected = `an integer from 0 to ${feature.labels.length - 1}`;
  } else if (!Number.isNaN(number)) return feature.edges.findLastIndex((edge) => number > edge) + 1;
  throw new ComponentError(
    component,
    `observed ${formatValue(value)} for the feature ${formatValue(feature.name)}; expected ${expected}`,
  );
}
