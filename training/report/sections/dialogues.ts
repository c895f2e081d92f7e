import type { Dialogue, RunRecord } from "../../records/record.ts";
import { formatCount, formatDecimal, truncateMiddle } from "../../support/format.ts";
import { ENDING_LABELS, type ReportSection, renderNote } from "../components.ts";
import { html, type Markup } from "../markup.ts";

const MAX_SECTION_BYTES = 750_000;

/** Creates the section of session transcripts, or returns `null` if there are none. */
export function createDialoguesSection(record: RunRecord): ReportSection | null {
  if (record.dialogues.length === 0) return null;
  let byteCount = 0;
  const transcripts = record.dialogues.map(renderDialogue).filter(({ source }) => {
    byteCount += Buffer.byteLength(source);
    return byteCount <= MAX_SECTION_BYTES;
  });
  return {
    id: "dialogues",
    title: "Dialogues",
    guide: "Scored sessions, message by message. The agent's own lines are shaded. A long one scrolls.",
    body: [
      transcripts,
      transcripts.length < record.dialogues.length && renderNote("run.json has the other dialogues."),
    ],
  };
}

function renderDialogue(dialogue: Dialogue, index: number): Markup {
  const { scenario, agent, opponent, side, ending, utility, lines, omitted } = dialogue;
  const rows = lines.map(
    ({ party, speaker, round, day, primitive, text }, i) =>
      html`${omitted > 0 && i === lines.length / 2 && html`<tr><td><td colspan="3"><i>${formatCount(omitted, "line")} left out</i>`}
        <tr class="${party === side && "own"}"><td>${day !== undefined && `day ${day}, `}round ${round}<td>${truncateMiddle(speaker, 40)}<td><b>${truncateMiddle(primitive, 40)}</b><td>${text}`,
  );
  const role = lines.find(({ party }) => party === side)?.speaker;
  return html`<details ${index === 0 && "open"}>
    <summary>${truncateMiddle(agent, 48)}${role !== undefined && `, as ${truncateMiddle(role, 40)},`} against ${truncateMiddle(opponent, 48)} on ${truncateMiddle(scenario, 48)}.
      ${ENDING_LABELS[ending]}${utility !== null && `; it gets ${dialogue.amount ?? formatDecimal(utility)}`}.</summary>
    <div class="scroll transcript" tabindex="0"><table class="dialogue"><tbody>${rows}</table></div></details>`;
}
