// The names of the files and directories that a run writes.
export const RUNS_DIRECTORY = "runs";
export const RUN_FILE = "run.json";
export const SETTINGS_FILE = "run-settings.json";
export const REPORT_FILE = "report.html";
export const POINTS_DIRECTORY = "sweep-points";
/** The settings file's name until the run finishes, so that an earlier run's settings are not overwritten. */
export const UNFINISHED_FILE = "run-unfinished.json";
export const CHECKPOINTS_DIRECTORY = "run-checkpoints";
/** Holds a sweep's points while an earlier sweep's points are still in `POINTS_DIRECTORY`. */
export const UNFINISHED_POINTS_DIRECTORY = "sweep-points-unfinished";
export const TENSORBOARD_DIRECTORY = "tensorboard";
export const POLICY_FILES = /^policy.*\.json$/i;
export const TRANSCRIPTS_FILE = "transcripts.jsonl";
export const PAIRINGS_FILE = "pairings.csv";
export const SWEEP_FILE = "sweep.json";
/** The files that a run may write when it finishes, apart from policies. */
export const RESULT_FILES = [
  RUN_FILE,
  SWEEP_FILE,
  REPORT_FILE,
  "training.csv",
  "leaderboard.csv",
  PAIRINGS_FILE,
  "sweep.csv",
  TRANSCRIPTS_FILE,
];
