// Encodes a network policy as an ONNX model. The field numbers are those of onnx/onnx.proto.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { Box, type LabelledSpace } from "../../../envs/core/spaces.ts";
import { loadPolicyModel } from "../../../policies/file/load.ts";
import { getBoxScaling } from "../../../policies/neural/input-encoder.ts";
import type { SavedNetwork } from "../../../policies/neural/player.ts";
import { InputError, withErrorContext } from "../../../src/errors.ts";
import { loadEnvironment } from "../../setup/loaded-environment.ts";
import { PACKAGE_VERSION } from "../../support/package.ts";
import type { NamedPolicy } from "./inputs.ts";

const IR_VERSION = 8;
const OPSET_VERSION = 17;
const TYPES = { float: 1, int64: 7, bool: 9 };
const INT_ATTRIBUTE_TYPE = 2;

/** A protobuf message by field number. A number is a varint, and an array is a repeated field. */
type ProtoMessage = { readonly [field: number]: ProtoValue | readonly ProtoValue[] };
type ProtoValue = number | string | Uint8Array | ProtoMessage;

/** The `ValueInfoProto` messages of a graph's inputs and outputs. */
interface GraphInterface {
  readonly inputs: readonly ProtoMessage[];
  readonly outputs: readonly ProtoMessage[];
}

/** Encodes a network policy with the inputs `features` and `mask` and the output `action`, for a batch of any size. */
export async function encodeOnnxModel({ name, policy }: NamedPolicy): Promise<Uint8Array> {
  if (!("network" in policy)) throw new InputError(`${name}: the format onnx needs a network, got a table`);
  const { definition } = await loadEnvironment(policy.environment);
  const space = withErrorContext(name, () => loadPolicyModel(policy, definition)).codec.observationSpace;
  const { labels } = policy.actions;
  const featureNames = space instanceof Box ? space.names : space.features.map((feature) => feature.name);
  const graph = new GraphBuilder();
  const outputs = addNetwork(graph, policy.network, space);
  const { inputs: actionInputs, outputs: graphOutputs } =
    policy.network.outputs === "gaussian"
      ? addContinuousAction(graph, outputs)
      : addDiscreteAction(graph, outputs, labels.length);
  const metadata = { environment: policy.environment, features: featureNames, actions: labels };
  return encodeMessage({
    1: IR_VERSION,
    2: "negotiation-gym",
    3: PACKAGE_VERSION,
    7: {
      1: graph.nodes,
      2: "policy",
      5: graph.initializers,
      11: [describeValue("features", TYPES.float, featureNames.length), ...actionInputs],
      12: graphOutputs,
    },
    8: { 2: OPSET_VERSION },
    14: Object.entries(metadata).map(([key, value]) => ({ 1: key, 2: JSON.stringify(value) })),
  });
}

/** Adds the input encoding and the layers, and returns the name of their output. */
function addNetwork(graph: GraphBuilder, network: SavedNetwork, space: LabelledSpace): string {
  const { layers, unit = 1, activation } = network;
  let value = space instanceof Box ? addScaling(graph, space) : addOneHotEncoding(graph, space.features);
  for (const [i, { weights, biases }] of layers.entries()) {
    if (i > 0) value = graph.addNode(activation === "tanh" ? "Tanh" : "Relu", [value]);
    const matrix = graph.addFloats(weights, [weights.length / biases.length, biases.length]);
    value = graph.addNode("Gemm", [value, matrix, graph.addFloats(biases)]);
  }
  return graph.addNode("Mul", [value, graph.addFloats([unit])]);
}

/** Adds the best legal action, and the network's outputs as `scores`. */
function addDiscreteAction(graph: GraphBuilder, outputs: string, actionCount: number): GraphInterface {
  const scores = graph.addNode("Identity", [outputs], {}, "scores");
  const legalScores = graph.addNode("Where", ["mask", scores, graph.addFloats([-Infinity])]);
  graph.addNode("ArgMax", [legalScores], { axis: 1, keepdims: 0 }, "action");
  return {
    inputs: [describeValue("mask", TYPES.bool, actionCount)],
    outputs: [describeValue("action", TYPES.int64), describeValue(scores, TYPES.float, actionCount)],
  };
}

/** Adds the distribution's mean, clamped to [0, 1]. See `readGaussian`. */
function addContinuousAction(graph: GraphBuilder, outputs: string): GraphInterface {
  const firstOutput = graph.addNode("MatMul", [outputs, graph.addFloats([1, 0])]);
  const mean = graph.addNode("Add", [firstOutput, graph.addFloats([0.5])]);
  graph.addNode("Clip", [mean, graph.addFloats([0], []), graph.addFloats([1], [])], {}, "action");
  return { inputs: [], outputs: [describeValue("action", TYPES.float)] };
}

function addScaling(graph: GraphBuilder, space: Box): string {
  const { midpoint, scale } = getBoxScaling(space);
  const centred = graph.addNode("Sub", ["features", graph.addFloats([midpoint])]);
  return graph.addNode("Mul", [centred, graph.addFloats([scale])]);
}

/** Repeats each feature once for each of its values, and compares the copies with those values. */
function addOneHotEncoding(graph: GraphBuilder, features: readonly { readonly size: number }[]): string {
  const columns = features.flatMap(({ size }, index) => Array<number>(size).fill(index));
  const values = features.flatMap(({ size }) => [...Array(size).keys()]);
  const indices = graph.addNode("Cast", [graph.addFloats(columns)], { to: TYPES.int64 });
  const repeated = graph.addNode("Gather", ["features", indices], { axis: 1 });
  const matches = graph.addNode("Equal", [repeated, graph.addFloats(values)]);
  return graph.addNode("Cast", [matches], { to: TYPES.float });
}

/** Collects a graph's `NodeProto` and `TensorProto` messages. Each method returns the name of the new value. */
class GraphBuilder {
  readonly nodes: ProtoMessage[] = [];
  readonly initializers: ProtoMessage[] = [];

  addNode(
    operator: string,
    inputs: readonly string[],
    attributes: Readonly<Record<string, number>> = {},
    output = `${operator}_${this.nodes.length}`,
  ): string {
    const encoded = Object.entries(attributes).map(([name, value]) => ({
      1: name,
      3: value,
      20: INT_ATTRIBUTE_TYPE,
    }));
    this.nodes.push({ 1: inputs, 2: output, 4: operator, 5: encoded });
    return output;
  }

  addFloats(values: readonly number[], shape: readonly number[] = [values.length]): string {
    const name = `constant_${this.initializers.length}`;
    const data = new Uint8Array(Float32Array.from(values).buffer);
    this.initializers.push({ 1: shape, 2: TYPES.float, 8: name, 9: data });
    return name;
  }
}

/** Returns the `ValueInfoProto` of a tensor with a row for each member of the batch. */
function describeValue(name: string, type: number, columnCount?: number): ProtoMessage {
  const dimensions: ProtoMessage[] = [{ 2: "batch" }];
  if (columnCount !== undefined) dimensions.push({ 1: columnCount });
  return { 1: name, 2: { 1: { 1: type, 2: { 1: dimensions } } } };
}

function encodeMessage(message: ProtoMessage): Uint8Array {
  const writer = new BinaryWriter();
  for (const [key, values] of Object.entries(message)) {
    for (const value of [values].flat()) {
      writer.tag(Number(key), typeof value === "number" ? WireType.Varint : WireType.LengthDelimited);
      if (typeof value === "number") writer.int64(value);
      else if (typeof value === "string") writer.string(value);
      else writer.bytes(value instanceof Uint8Array ? value : encodeMessage(value));
    }
  }
  return writer.finish();
}
