import { createUnknownNameError, formatValue, InputError } from "../../errors.ts";

/** Adjacency lists, indexed by argument. */
export type Edges = readonly (readonly number[])[];

/** The attack relation over arguments indexed from 0. */
export interface AttackGraph {
  readonly attackers: Edges;
  readonly targets: Edges;
}

export const MAX_ARGUMENT_COUNT = 200_000;

/** Dung's abstract argumentation framework: named arguments and the attacks between them. Append-only. */
export class Framework implements AttackGraph {
  readonly names: string[] = [];
  readonly attackers: number[][] = [];
  readonly targets: number[][] = [];
  /** An entry per added argument or attack target. Only arguments reachable from these can change status. */
  readonly changes: number[] = [];
  private readonly indexByName = new Map<string, number>();
  private readonly attacks = new Set<number>();

  constructor(names: Iterable<string> = [], attacks: Iterable<readonly [string, string]> = []) {
    for (const name of names) this.addArgument(name);
    for (const [attacker, target] of attacks) this.addAttack(attacker, target);
  }

  /** Adds an argument. Duplicates are ignored. */
  addArgument(name: string): void {
    if (this.indexByName.has(name)) return;
    if (this.names.length === MAX_ARGUMENT_COUNT) {
      throw new InputError(
        `${formatValue(name)} is past the limit of ${MAX_ARGUMENT_COUNT.toLocaleString("en")} arguments`,
      );
    }
    this.indexByName.set(name, this.names.length);
    this.changes.push(this.names.length);
    this.names.push(name);
    this.attackers.push([]);
    this.targets.push([]);
  }

  /** Adds an attack between two existing arguments. Duplicates are ignored. */
  addAttack(attacker: string, target: string): void {
    const from = this.getIndex(attacker);
    const to = this.getIndex(target);
    const pair = from * MAX_ARGUMENT_COUNT + to;
    if (this.attacks.has(pair)) return;
    this.attacks.add(pair);
    this.targets[from].push(to);
    this.attackers[to].push(from);
    this.changes.push(to);
  }

  getIndex(name: string): number {
    const index = this.indexByName.get(name);
    if (index === undefined) throw createUnknownNameError("argument", name, this.names);
    return index;
  }
}

/** Returns `starts` and every argument reachable from them, in depth-first post-order. */
export function findReachable(
  starts: Iterable<number>,
  getSuccessors: (argument: number) => readonly number[],
): number[] {
  const visited = new Set<number>();
  const order: number[] = [];
  // An explicit stack, because a chain of attacks can be far deeper than the call stack.
  const path = [{ argument: -1, successors: starts[Symbol.iterator]() }];
  while (path.length > 0) {
    const { argument, successors } = path[path.length - 1];
    const step = successors.next();
    if (step.done) {
      path.pop();
      if (argument >= 0) order.push(argument);
    } else if (!visited.has(step.value)) {
      visited.add(step.value);
      path.push({ argument: step.value, successors: getSuccessors(step.value).values() });
    }
  }
  return order;
}

/** An induced subgraph, with its arguments re-indexed from 0. */
export interface Subgraph extends AttackGraph {
  /** The index of each argument in the full graph. */
  readonly members: readonly number[];
}

/** Splits `subset` into connected components, whose extensions are independent of each other. */
export function findComponents({ attackers, targets }: AttackGraph, subset: readonly number[]): number[][] {
  const unvisited = new Set(subset);
  const components: number[][] = [];
  for (const start of unvisited) {
    const members = [start];
    unvisited.delete(start);
    for (const member of members) {
      for (const neighbour of attackers[member]) if (unvisited.delete(neighbour)) members.push(neighbour);
      for (const neighbour of targets[member]) if (unvisited.delete(neighbour)) members.push(neighbour);
    }
    components.push(members.sort((a, b) => a - b));
  }
  return components;
}

/** Creates one subgraph for each connected component of `subset`. */
export function createSubgraphs(graph: AttackGraph, subset: readonly number[]): Subgraph[] {
  return findComponents(graph, subset).map((members) => {
    const localIndices = new Map(members.map((member, index) => [member, index]));
    const restrictEdges = (edges: Edges): Edges =>
      members.map((member) => edges[member].flatMap((neighbour) => localIndices.get(neighbour) ?? []));
    return { members, attackers: restrictEdges(graph.attackers), targets: restrictEdges(graph.targets) };
  });
}
