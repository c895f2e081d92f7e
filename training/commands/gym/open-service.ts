import type { RewardScheme } from "../../../envs/core/reward-schemes.ts";
import { formatValue, InputError } from "../../../src/errors.ts";
import { type EnvOptions, loadTask, makeTurnEnv } from "../../setup/make-env.ts";
import type { Task } from "../../setup/task.ts";
import { MAX_VECTOR_GAME_COUNT, type OpenRequest } from "./requests.ts";
import type { EnvService } from "./service.ts";
import { SingleService } from "./single-service.ts";
import { TurnService } from "./turn-service.ts";
import { VectorService } from "./vector-service.ts";

/** A service, with the inputs that a policy file records. */
export interface OpenedService {
  readonly service: EnvService;
  readonly task: Task;
  readonly reward: RewardScheme;
}

/** Creates the environments of `request`. @throws InputError If an option is invalid. */
export async function openService(request: OpenRequest): Promise<OpenedService> {
  const { api, env, size } = request;
  const options: EnvOptions = request.options;
  if (options.reward !== undefined && typeof options.reward !== "string")
    throw new InputError(`reward must be a scheme's name or a formula, got ${formatValue(options.reward)}`);
  const { task, reward } = await loadTask(env, options);
  if (api === "turn")
    return { task, reward, service: new TurnService(await makeTurnEnv(env, options), task.games, request) };
  const codec = task.createCodec(options);
  if (api === "single")
    return { task, reward, service: new SingleService(task.createEnv(codec, reward), request) };
  if (size * task.games.length > MAX_VECTOR_GAME_COUNT) {
    throw new InputError(
      `expected at most ${MAX_VECTOR_GAME_COUNT} games in one server, got ${size} environments x ${task.games.length} scenarios`,
    );
  }
  const envs = Array.from({ length: size }, () =>
    task.with({ games: task.games.map((game) => task.createVariant(game, {})) }).createEnv(codec, reward),
  );
  return { task, reward, service: new VectorService(envs, request) };
}
