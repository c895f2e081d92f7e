// Imports point down these lists only. Type-only imports count.
const LAYERS = ["cli", "training", "live", "policies", "envs", "src"];
const TRAINING_LAYERS = [
  "commands",
  "report",
  "records",
  "fitting",
  "tournament",
  "jobs",
  "evaluation",
  "learning",
  "threads",
  "setup",
  "external",
  "statistics",
  "support",
].map((name) => `training/${name}`);

/** Creates one rule for each layer, which forbids imports of index.ts and of the layers above. */
function createLayerRules(layers) {
  return layers.slice(1).map((layer, index) => ({
    name: `${layer.replace("/", "-")}-imports-downward`,
    severity: "error",
    from: { path: `^${layer}/` },
    to: { path: `^((index|reasoning)\\.ts|(${layers.slice(0, index + 1).join("|")})/)` },
  }));
}

export default {
  forbidden: [
    ...createLayerRules(LAYERS),
    ...createLayerRules(TRAINING_LAYERS),
    {
      name: "training-files-are-in-a-layer",
      severity: "error",
      from: {},
      to: { path: "^training/", pathNot: `^(${TRAINING_LAYERS.join("|")})/` },
    },
    {
      name: "no-directory-cycles",
      severity: "error",
      scope: "folder",
      from: { path: "^(training|policies|envs|src)/" },
      to: { circular: true },
    },
    {
      name: "environments-are-independent",
      severity: "error",
      from: { path: "^envs/([^/]+)/", pathNot: "^envs/(market|authority|persuasion)/" },
      to: { path: "^envs/[^/]+/", pathNot: "^envs/($1|core|rewards)/" },
    },
    {
      name: "environments-extend-only-offers",
      severity: "error",
      from: { path: "^envs/(market|authority|persuasion)/" },
      to: { path: "^envs/[^/]+/", pathNot: "^envs/($1|core|rewards|offers)/" },
    },
    {
      name: "runs-in-a-browser",
      severity: "error",
      from: { path: "^(live|policies|envs|src)/", pathNot: "^live/server/" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "embeds-without-the-server",
      severity: "error",
      from: { path: "^live/((market|dialogue|persuasion)/)?index\\.ts$" },
      to: { path: "^live/server/|node_modules/(hono|mathjs|yaml|@tensorflow)/", reachable: true },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
