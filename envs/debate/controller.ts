import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import type { DebateMove } from "./model/debate-state.ts";
import type { DebateMessage } from "./model/frame.ts";
import { TACTICS } from "./model/tactics.ts";
import type { DebateView } from "./model/view.ts";

const TACTIC_FUNCTIONS = Object.values(TACTICS);
export const ACTION_LABELS = [...Object.keys(TACTICS), "concede"];
const CONCEDE = TACTIC_FUNCTIONS.length;
const MASKS = {
  ended: ACTION_LABELS.map(() => false),
  concedeOnly: ACTION_LABELS.map((_, action) => action === CONCEDE),
  allActions: ACTION_LABELS.map(() => true),
};

export class DebateController implements ActionController<DebateMessage> {
  private readonly view: DebateView;
  private readonly computeFeatures: (tacticMoves: readonly DebateMove[]) => number[];
  private selectedAction = CONCEDE;
  /** By tactic, the move selected in turn `cachedTurn`. Empty if no move is legal. */
  private tacticMoves: readonly DebateMove[] = [];
  private cachedTurn = -1;

  constructor(view: DebateView, computeFeatures: DebateController["computeFeatures"]) {
    this.computeFeatures = computeFeatures;
    this.view = view;
  }

  reset(): void {
    this.cachedTurn = -1;
  }

  observe(): Observation {
    const tacticMoves = this.getTacticMoves();
    const mask = this.view.session.ending
      ? MASKS.ended
      : tacticMoves.length === 0
        ? MASKS.concedeOnly
        : MASKS.allActions;
    return { features: this.computeFeatures(tacticMoves), mask };
  }

  choose(action: number): void {
    this.selectedAction = action;
  }

  holds(): boolean {
    return false;
  }

  message(): DebateMessage {
    return this.selectedAction === CONCEDE
      ? this.view.concession
      : this.getTacticMoves()[this.selectedAction];
  }

  fallback(): number {
    return this.getTacticMoves().length === 0 ? CONCEDE : ACTION_LABELS.indexOf("least revealing");
  }

  getMaskReason(action: number): string | undefined {
    if (this.view.session.ending) return "the debate is over";
    if (action === CONCEDE || this.getTacticMoves().length > 0) return undefined;
    return "no argument that this side can build is a legal move";
  }

  private getTacticMoves(): readonly DebateMove[] {
    const { view } = this;
    if (this.cachedTurn !== view.session.turns) {
      const moves = view.getLegalMoves();
      this.tacticMoves =
        moves.length === 0 ? moves : TACTIC_FUNCTIONS.map((selectMove) => selectMove(view, moves));
      this.cachedTurn = view.session.turns;
    }
    return this.tacticMoves;
  }
}
