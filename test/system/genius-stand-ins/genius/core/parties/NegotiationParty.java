package genius.core.parties;

import genius.core.AgentID;
import genius.core.Bid;
import genius.core.actions.Action;
import java.util.List;

/** The multilateral API. */
public interface NegotiationParty {
  void init(NegotiationInfo info);

  void receiveMessage(AgentID sender, Action action);

  Action chooseAction(List<Class<? extends Action>> validActions);

  void negotiationEnded(Bid agreement);
}
