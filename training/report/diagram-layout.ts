// Computes the coordinates of a diagram's arguments, in the unit square.
import type { ArgumentDiagram } from "../../envs/core/transcript.ts";
import { computeAverage } from "../statistics/scores.ts";

export type Point = readonly [x: number, y: number];

const ITERATION_COUNT = 100;
/** Target distance between arguments that are more than two attack edges apart, or not connected. */
const MAX_DISTANCE = 2.5;

/** Spaces the leaves evenly, and centres every other argument above its attackers. */
export function computeTreeLayout({ arguments: nodes, attacks }: ArgumentDiagram): Point[] {
  const parents = new Map(attacks.filter(([from, to]) => to < from));
  const points: Point[] = [];
  let leafCount = 0;
  const layOutSubtree = (node: number, depth: number): number => {
    const children = [...nodes.keys()].filter((child) => parents.get(child) === node);
    const x =
      children.length === 0
        ? leafCount++
        : computeAverage(children.map((child) => layOutSubtree(child, depth + 1)));
    points[node] = [x, depth];
    return x;
  };
  for (const node of nodes.keys()) if (!parents.has(node)) layOutSubtree(node, 0);
  const maxDepth = Math.max(2, ...points.map(([, depth]) => depth));
  return points.map(([x, depth]) => [(x + 0.5) / leafCount, 1 - depth / maxDepth]);
}

/** Computes a layout by stress majorisation from a circle, so that distances approximate graph distances. */
export function computeGraphLayout(diagram: ArgumentDiagram): Point[] {
  const targetDistances = computeTargetDistances(diagram);
  const points = targetDistances.map((_, node): Point => {
    const angle = (2 * Math.PI * node) / targetDistances.length;
    return [Math.sin(angle), Math.cos(angle)];
  });
  for (let iteration = 0; iteration < ITERATION_COUNT && points.length > 1; iteration++) {
    for (const [node, [x, y]] of points.entries()) {
      let sumX = 0;
      let sumY = 0;
      let weightSum = 0;
      for (let other = 0; other < points.length; other++) {
        if (other === node) continue;
        const targetDistance = targetDistances[node][other];
        const dx = points[other][0] - x;
        const dy = points[other][1] - y;
        const stepFraction = 1 - targetDistance / (Math.sqrt(dx * dx + dy * dy) || 1);
        const weight = 1 / (targetDistance * targetDistance);
        sumX += weight * (x + stepFraction * dx);
        sumY += weight * (y + stepFraction * dy);
        weightSum += weight;
      }
      points[node] = [sumX / weightSum, sumY / weightSum];
    }
  }
  const [xs, ys] = [0, 1].map((axis) => normaliseCoordinates(points.map((point) => point[axis])));
  return xs.map((x, node) => [x, ys[node]]);
}

function computeTargetDistances({ arguments: nodes, attacks }: ArgumentDiagram): number[][] {
  const neighbours = nodes.map(() => new Set<number>());
  for (const [from, to] of attacks) {
    neighbours[from].add(to);
    neighbours[to].add(from);
  }
  return neighbours.map((sourceNeighbours) =>
    neighbours.map((targetNeighbours, other) =>
      sourceNeighbours.has(other)
        ? 1
        : [...sourceNeighbours].some((via) => targetNeighbours.has(via))
          ? 2
          : MAX_DISTANCE,
    ),
  );
}

/** Centres `values` in [0, 1]. A range smaller than `MAX_DISTANCE` is not stretched to fill the interval. */
function normaliseCoordinates(values: readonly number[]): number[] {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => 0.5 + (value - (min + max) / 2) / Math.max(max - min, MAX_DISTANCE));
}
