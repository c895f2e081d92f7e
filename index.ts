// The public API, ordered from high-level commands to low-level components.

// biome-ignore-all assist/source/organizeImports: grouped by topic

export { train, type TrainResult } from "./training/commands/train.ts";
export { bench, type BenchResult } from "./training/commands/bench.ts";
export { fit, type FitOptions, type FitResult } from "./training/commands/fit.ts";
export { FittedAgent } from "./policies/fitted/fitted-agent.ts";
export type { FittedModel } from "./policies/fitted/file.ts";
export { sweep, type SweepOptions, type SweepResult } from "./training/commands/sweep.ts";
export { Interrupted } from "./training/jobs/executors/executor.ts";
export { report, type ReportOptions, type ReportResult } from "./training/commands/report.ts";
export { exportPolicy, type ExportOptions, type ExportResult } from "./training/commands/deploy/export.ts";
export {
  explainPolicy,
  explainTranscript,
  type PolicyExplanation,
  type TranscriptExplanation,
} from "./training/commands/deploy/explain.ts";
export { inspect, type Inspection, type InspectOptions } from "./training/commands/inspect.ts";
export { convert, type ConvertOptions, type ConvertResult } from "./training/commands/convert.ts";
export { installSuite, type InstallOptions, listSuites, type SuiteStatus } from "./training/commands/data.ts";
export { reason, type ReasonOptions, type ReasonResult } from "./training/commands/reason.ts";
export { mediate } from "./training/commands/mediate.ts";
export { replicateBarter, type ReplicateOptions, type Replication } from "./training/commands/replicate.ts";
export { list, type RegistryListing } from "./training/commands/list.ts";
export type {
  AgentContext,
  AgentSource,
  UserAgent,
  BenchOptions,
  RunCallbacks,
  Progress,
  TrainingMetrics,
  ScenarioSource,
  TrainOptions,
} from "./training/setup/options.ts";
export type { MeasureTest, PairwiseComparison } from "./training/tournament/comparisons.ts";
export { formatLeaderboard, type TableFormat } from "./training/report/tables.ts";
export type { Leaderboard, LeaderboardRow } from "./training/tournament/leaderboard.ts";
export { loadRecord, type RunRecord, type TrainingRun } from "./training/records/record.ts";
export { InputError } from "./src/errors.ts";
export { LIMITS } from "./src/limits.ts";
export { Random, type Seed } from "./src/random.ts";

// Environments
export {
  makeEnv,
  makeNetworkEnv,
  makeTurnEnv,
  type EnvOptions,
  type TurnEnvOptions,
} from "./training/setup/make-env.ts";
export { MultiAgentEnv, type TurnOptions } from "./envs/core/multi-agent-env.ts";
export type { Turn } from "./envs/core/turn.ts";
export type { EpisodeConfig, EpisodeSampler, SingleAgentEpisodeConfig } from "./envs/core/episode-sampler.ts";
export type { Env, Observation, ResetOptions, ResetResult, StepResult } from "./envs/core/env.ts";
export { Box, Discrete, MultiDiscrete } from "./envs/core/spaces.ts";
export { BatchEnv } from "./envs/core/vector-env.ts";
export { mapObservation, mapReward, oneHot, recordEpisodes, timeLimit } from "./envs/core/wrappers.ts";
export { checkEnv, checkMultiAgentEnv, ContractError } from "./envs/core/checker.ts";
export { NegotiationEnv, type NegotiationInfo } from "./envs/core/single-agent-env.ts";
export { Game, type Seat, type SessionConfig } from "./envs/core/game.ts";
export { SessionRunner } from "./envs/core/session-runner.ts";
export { computeResult, type NegotiationResult } from "./envs/core/result.ts";
export type { Codec, ActionController } from "./envs/core/codec.ts";
export type { ArgumentDiagram, TranscriptEntry } from "./envs/core/transcript.ts";
export type { AnyScenario, EnvironmentDefinition, ScenarioFormat } from "./envs/core/definition.ts";
export { defineCodec, EVERY_ROUND, type ObservationKind } from "./envs/core/components.ts";
export { registerEnvironment } from "./envs/registry.ts";
export { OffersGame } from "./envs/offers/game.ts";
export { createOffersCodec } from "./envs/offers/codec.ts";
export { rewardScheme } from "./envs/rewards/resolve.ts";
export type { RewardScheme } from "./envs/core/reward-schemes.ts";

// Learners and policies
export { TabularLearner, type LearnerSettings } from "./policies/tabular/learner.ts";
export { learnTogether } from "./policies/tabular/independent-learning.ts";
export { PpoLearner } from "./policies/neural/ppo.ts";
export { DqnLearner } from "./policies/neural/dqn.ts";
export type { NeuralOptions } from "./policies/neural/learner.ts";
export { NetworkPlayer, type SavedNetwork } from "./policies/neural/player.ts";
export { loadBackend } from "./training/learning/backends.ts";
export type { Policy } from "./policies/file/policy.ts";
export { loadPolicy } from "./training/setup/input-resolver.ts";

// Components
export { type Component, registerComponents } from "./policies/components.ts";
export { loadPlugins } from "./training/setup/plugins.ts";
export type { Feature } from "./envs/core/plugins/features.ts";
export type { RewardComponent } from "./envs/core/plugins/reward.ts";
export type * from "./envs/offers/plugins/types.ts";
export type * from "./policies/learner-component.ts";

// Negotiators
export type { AsyncNegotiator, SessionEnd } from "./envs/core/async-negotiator.ts";
export type { Negotiator, NegotiatorFactory } from "./src/negotiators/negotiator.ts";
export type { OffersFactory, OffersView } from "./src/negotiators/offers-view.ts";
export { withConduct } from "./envs/offers/conduct/negotiator.ts";
export type { ConductRules } from "./src/negotiators/conduct-rules.ts";
export { heuristic } from "./policies/heuristic/offers/index.ts";
export { definePopulation, type PopulationMember } from "./policies/heuristic/offers/population/define.ts";
export {
  compose,
  type Condition,
  type OfferRule,
  type StrategyComponent,
  type StrategyComponents,
} from "./policies/heuristic/offers/compose.ts";
export { acceptCombi, acceptNext, acceptTime, when } from "./policies/heuristic/offers/conditions.ts";
export {
  bandedTimeDependent,
  bezier,
  type Curve,
  polynomial,
  timeDependent,
} from "./policies/heuristic/offers/time-dependent.ts";
export {
  absoluteTitForTat,
  averagedTitForTat,
  relativeTitForTat,
} from "./policies/heuristic/offers/tit-for-tat.ts";
export { AGENT_K } from "./policies/heuristic/offers/agentk.ts";
export { ATLAS3 } from "./policies/heuristic/offers/atlas3.ts";
export { CUHK_FAITHFUL } from "./policies/heuristic/offers/cuhk-faithful.ts";
export { CUHK } from "./policies/heuristic/offers/cuhk.ts";
export { HARD_HEADED } from "./policies/heuristic/offers/hardheaded.ts";
export { HYBRID } from "./policies/heuristic/offers/hybrid.ts";
export { MICRO } from "./policies/heuristic/offers/micro.ts";
export { NICE_TIT_FOR_TAT } from "./policies/heuristic/offers/nice-tit-for-tat.ts";
export { RANDOM } from "./policies/heuristic/offers/random.ts";
export type { LazyOpponentModel } from "./policies/heuristic/offers/lazy-opponent-model.ts";
export { ValueCounts } from "./src/opponent-models/value-counts.ts";
export { FrequencyModel, type OpponentModel } from "./src/opponent-models/frequency-model.ts";

// Scenarios and objects
export { loadScenario, loadScenarios } from "./training/setup/scenario-loader.ts";
export { loadScenariosFor } from "./training/setup/input-resolver.ts";
export { readScenario } from "./src/scenarios/read.ts";
export { generateScenario, type GeneratorOptions } from "./src/scenarios/generate.ts";
export { PersuasionGame } from "./envs/persuasion/game.ts";
export type { PersuasionMessage } from "./envs/persuasion/model/messages.ts";
export type { PersuasionView } from "./envs/persuasion/model/view.ts";
export {
  createPersuadableFactory,
  type PersuadableOptions,
} from "./policies/heuristic/persuasion/persuadable-negotiator.ts";
export { generateMarket } from "./envs/market/model/generate.ts";
export type { MarketScenario } from "./envs/market/model/scenario.ts";
export type { Profile, Scenario } from "./src/scenarios/scenario.ts";
export type { Attribute, NegotiationObject, Value } from "./src/outcomes/attribute.ts";
export type { Outcome } from "./src/outcomes/outcome.ts";
export { OutcomeSpace } from "./src/outcomes/outcome-space.ts";
export { Preferences } from "./src/scenarios/preferences.ts";
export { analyse, analyseParties, type Analysis, type FrontAnalysis } from "./src/analysis/analysis.ts";

// Statistics
export { bootstrap, type BootstrapOptions } from "./training/statistics/bootstrap.ts";
export { performanceProfile } from "./training/statistics/performance-profile.ts";
export { holm } from "./training/statistics/holm.ts";
export { probabilityOfImprovement } from "./training/statistics/improvement.ts";
export { type PairedTestResult, pairedTest } from "./training/statistics/paired.ts";
export {
  type SamplingDesign,
  interquartileMean,
  mean,
  type Scores,
  type Statistic,
} from "./training/statistics/scores.ts";
export type { Estimate, Interval } from "./training/statistics/sampling-distribution.ts";
export { stratifiedMean, type StratumSummary } from "./training/statistics/stratified-mean.ts";

// Reasoning
export { Framework } from "./src/reasoning/argumentation/framework.ts";
export { Acceptance, type Accepted } from "./src/reasoning/argumentation/acceptance.ts";
export { extensions } from "./src/reasoning/argumentation/extensions.ts";
export type { Criterion } from "./src/reasoning/delp/criteria.ts";
export { DebateGame } from "./envs/debate/game.ts";

// Frames
export { compileFrame, type Frame, type Message, type Violation } from "./src/protocol/frame.ts";
export type { Grammar } from "./src/protocol/grammar.ts";
export { ACCEPT, type OffersMessage, createOffersFrame, REJECT } from "./src/protocol/alternating-offers.ts";
export { isPrimitiveAllowed, IllegalMove, applyMessage } from "./src/protocol/engine.ts";
export { openSession, type Session, getTranscript } from "./src/protocol/session.ts";
