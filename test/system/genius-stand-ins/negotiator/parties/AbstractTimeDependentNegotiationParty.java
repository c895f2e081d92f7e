package negotiator.parties;

import genius.core.Agent;
import genius.core.Bid;
import genius.core.actions.Action;
import genius.core.actions.EndNegotiation;
import genius.core.timeline.DiscreteTimeline;

/** Logs the time as Genius's time-dependent parties compute it, and walks away. */
public final class AbstractTimeDependentNegotiationParty extends Agent {
  @Override
  public void ReceiveMessage(Action action) {}

  @Override
  public Action chooseAction() {
    System.out.println("time " + (timeline.getTime() - (timeline instanceof DiscreteTimeline ? 0.25 : 0)));
    return new EndNegotiation(null);
  }

  @Override
  public void endSession(Bid agreement) {}
}
