import type { RunRecord } from "../records/record.ts";
import { type ReportContent, renderDocument } from "./document.ts";
import { createComparisonsSection } from "./sections/comparisons.ts";
import { createConcessionsSection } from "./sections/concessions.ts";
import { createDiagramsSection } from "./sections/diagrams.ts";
import { createDialoguesSection } from "./sections/dialogues.ts";
import { formatRunTitle, renderHeadline } from "./sections/headline.ts";
import { createHeatMapSection } from "./sections/heat-map.ts";
import { createLeaderboardsSection } from "./sections/leaderboards.ts";
import { createLearningSection } from "./sections/learning.ts";
import { createPolicySection } from "./sections/policy.ts";
import { createProfilesSection } from "./sections/profiles.ts";
import { createSessionsSection } from "./sections/sessions.ts";
import { createSettingsSection } from "./sections/settings.ts";
import { createUsageSection } from "./sections/usage.ts";

/** In page order. A factory returns `null` if the run has no data for its section. */
const SECTION_FACTORIES = [
  createLeaderboardsSection,
  createComparisonsSection,
  createProfilesSection,
  createLearningSection,
  createHeatMapSection,
  createSessionsSection,
  createConcessionsSection,
  createUsageSection,
  createDiagramsSection,
  createDialoguesSection,
  createPolicySection,
  createSettingsSection,
];

/** Renders the HTML report of a run. */
export function renderRunPage(record: RunRecord): string {
  return renderDocument(createRunContent(record));
}

/** Creates the sections of a run's report. */
export function createRunContent(record: RunRecord): ReportContent {
  const sections = SECTION_FACTORIES.flatMap((createSection) => createSection(record) ?? []);
  return { subject: formatRunTitle(record), header: renderHeadline(record), sections };
}
