import type { Data } from "plotly.js";
import type { OfferReplay, RunRecord, ScenarioPlotData } from "../../records/record.ts";
import { formatDecimal, truncateMiddle } from "../../support/format.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import { ENDING_LABELS, type ReportSection } from "../components.ts";
import { formatLabel, GREY, getPaletteColour, TEXT_COLOUR } from "../figure.ts";

/** Creates the chart of replayed sessions, or returns `null` if there are none. */
export function createSessionsSection({ exhibits }: RunRecord): ReportSection | null {
  const views = exhibits.flatMap((plotData) =>
    sortReplays(plotData.replays).flatMap((replay) =>
      [...plotData.sides.keys()]
        .filter((side) => side !== replay.seat.side)
        .map((side) => createSessionView(plotData, replay, side)),
    ),
  );
  if (views.length === 0) return null;
  const isMultilateral = exhibits.some(({ sides }) => sides.length > 2);
  const pickers = ["Scenario", "Agent", "Opponent", ...(isMultilateral ? ["Vertical axis"] : [])];
  return {
    id: "session",
    title: "One session, offer by offer",
    guide:
      "Each dot is an offer, plotted by its undiscounted utility to each side. Later offers are darker. " +
      "A good deal lies on the Pareto front and far to the right. Dashed lines mark the reservation values." +
      (isMultilateral
        ? " The chart shows two parties at a time, so a point of the front can seem dominated."
        : ""),
    body: renderChart("A session", views, { pickers, budget: 1_000_000 }),
  };
}

/** Groups `replays` by agent. Sessions with a deal come first, because they are the most informative. */
function sortReplays(replays: readonly OfferReplay[]): OfferReplay[] {
  const agents = [...new Set(replays.map(({ agent }) => agent))];
  const getSortKey = ({ agent, ending }: OfferReplay): number =>
    2 * agents.indexOf(agent) + Number(ending !== "deal");
  return replays.toSorted((a, b) => getSortKey(a) - getSortKey(b));
}

/** Plots a session's offers and the Pareto front. The x-axis is the agent's utility, and the y-axis that of `opponentSide`. */
export function createSessionView(
  plotData: ScenarioPlotData,
  { agent, opponent, lineup = [], seat, ending, offers }: OfferReplay,
  opponentSide = seat.side === 0 ? 1 : 0,
): ChartView {
  const { scenario, sides, reservations, front, exact, nash, kalaiSmorodinsky } = plotData;
  const agentSide = seat.side;
  const isMultilateral = sides.length > 2;
  const otherSides = [...sides.keys()].filter((side) => side !== agentSide);
  const formatParty = (side: number): string =>
    isMultilateral
      ? `${truncateMiddle(lineup[side] ?? opponent, 24)} (${truncateMiddle(sides[side], 24)})`
      : "the opponent";
  const createScatter = (points: readonly (readonly number[])[]) =>
    ({
      type: "scatter",
      x: points.map((point) => point[agentSide]),
      y: points.map((point) => point[opponentSide]),
    }) as const;
  const lastOffer = offers.at(-1);
  const getUtilities = ([, , ...utilities]: OfferReplay["offers"][number]): number[] => utilities;
  const createMarkerTrace = (
    name: string,
    point: readonly number[] | null,
    symbol: string,
    size: number,
    color: string,
  ): Data[] =>
    point
      ? [
          {
            ...createScatter([point]),
            name,
            mode: "markers",
            marker: { symbol, size, color, line: { width: 2 } },
          },
        ]
      : [];
  const createOfferTrace = (name: string, side: number, lightColour: string, darkColour: string): Data => {
    const sentOffers = offers.filter(([, sender]) => sender === side);
    return {
      ...createScatter(sentOffers.map(getUtilities)),
      name,
      mode: "lines+markers",
      line: { color: lightColour, width: 1 },
      marker: {
        size: 9,
        color: sentOffers.map(([round]) => round),
        cmin: 0,
        cmax: lastOffer?.[0] ?? 1,
        colorscale: [
          [0, lightColour],
          [1, darkColour],
        ],
      },
      hovertemplate: "round %{marker.color}: %{x}, %{y}<extra></extra>",
    };
  };
  const deal = ending === "deal" && lastOffer ? getUtilities(lastOffer) : null;
  const dealText = deal
    ? `, with utility ${formatDecimal(deal[agentSide])} to the agent and ${otherSides.map((side) => `${formatDecimal(deal[side])} to ${formatParty(side)}`).join(" and ")}`
    : "";
  const dashedLine = { type: "line", line: { color: GREY, width: 1, dash: "dash" } } as const;
  return {
    choice: [scenario, agent, opponent, ...(isMultilateral ? [sides[opponentSide]] : [])],
    caption:
      `${truncateMiddle(agent, 48)} ${seat.order === 0 ? "opens" : "answers"} against ${otherSides.map((side) => truncateMiddle(lineup[side] ?? opponent, 48)).join(" and ")} ` +
      `on ${truncateMiddle(scenario, 48)}. ${ENDING_LABELS[ending]}${dealText}.` +
      (lastOffer ? ` The last offer came in round ${lastOffer[0]}.` : ""),
    maxWidth: 820,
    data: [
      {
        ...createScatter(front),
        name: exact ? "Pareto front" : "Pareto front (approximate)",
        mode: isMultilateral ? "markers" : "lines+markers",
        line: { color: GREY, width: 1 },
        marker: { size: 4, color: GREY },
      },
      createOfferTrace("agent's offers", agentSide, "#9ecae9", "#08407a"),
      ...otherSides.map((side) => {
        const name = isMultilateral ? `offers of ${formatLabel(sides[side])}` : "opponent's offers";
        return side === opponentSide
          ? createOfferTrace(name, side, "#fbc58d", "#a63603")
          : createOfferTrace(name, side, "#d4c4e6", "#54278f");
      }),
      ...createMarkerTrace("Nash", nash, "diamond-open", 14, TEXT_COLOUR),
      ...createMarkerTrace("Kalai-Smorodinsky", kalaiSmorodinsky, "square-open", 14, TEXT_COLOUR),
      ...createMarkerTrace("deal", deal, "circle-open", 24, getPaletteColour(2)),
    ],
    layout: {
      height: 560,
      showlegend: true,
      xaxis: { title: { text: `utility to the agent (${formatLabel(sides[agentSide])})` } },
      yaxis: { title: { text: `utility to the opponent (${formatLabel(sides[opponentSide])})` } },
      shapes: [
        {
          ...dashedLine,
          yref: "paper",
          x0: reservations[agentSide],
          x1: reservations[agentSide],
          y0: 0,
          y1: 1,
        },
        {
          ...dashedLine,
          xref: "paper",
          y0: reservations[opponentSide],
          y1: reservations[opponentSide],
          x0: 0,
          x1: 1,
        },
      ],
    },
  };
}
