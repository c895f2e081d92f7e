package genius.core;

import genius.core.actions.Action;
import genius.core.actions.Inform;
import genius.core.parties.NegotiationInfo;
import genius.core.parties.NegotiationParty;
import genius.core.timeline.TimeLineInfo;
import genius.core.utility.AbstractUtilitySpace;
import genius.core.utility.DataObjects;
import java.io.Serializable;
import java.util.List;

/** The bilateral API. */
public abstract class Agent implements NegotiationParty {
  protected AbstractUtilitySpace utilitySpace;
  protected TimeLineInfo timeline;

  public abstract void ReceiveMessage(Action action);

  public abstract Action chooseAction();

  public abstract void endSession(Bid agreement);

  protected final boolean saveSessionData(Serializable data) {
    return DataObjects.getInstance().saveData(data, getClass().getName(), "profile");
  }

  protected final Serializable loadSessionData() {
    return DataObjects.getInstance().loadData(getClass().getName(), "profile");
  }

  @Override
  public final void init(NegotiationInfo info) {
    utilitySpace = info.utilitySpace();
    timeline = info.timeline();
  }

  @Override
  public final void receiveMessage(AgentID sender, Action action) {
    if (!(action instanceof Inform)) {
      ReceiveMessage(action);
    }
  }

  @Override
  public final Action chooseAction(List<Class<? extends Action>> validActions) {
    return chooseAction();
  }

  @Override
  public final void negotiationEnded(Bid agreement) {
    endSession(agreement);
  }
}
