package agents;

import genius.core.Agent;
import genius.core.Bid;
import genius.core.actions.Accept;
import genius.core.actions.Action;
import genius.core.actions.Offer;

/** Accepts any offer, counts its sessions in its session data, and throws at the end of each. */
public final class CountingAgent extends Agent {
  private Bid receivedBid;

  @Override
  public void ReceiveMessage(Action action) {
    if (action instanceof Offer offer) {
      receivedBid = offer.getBid();
    }
  }

  @Override
  public Action chooseAction() {
    return new Accept(null, receivedBid);
  }

  @Override
  public void endSession(Bid agreement) {
    int sessionCount = loadSessionData() instanceof Integer count ? count + 1 : 1;
    System.out.println("session " + sessionCount + " saved " + saveSessionData(sessionCount));
    throw new IllegalStateException("scripted failure in endSession");
  }
}
