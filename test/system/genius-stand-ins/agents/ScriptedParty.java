package agents;

import genius.core.AgentID;
import genius.core.Bid;
import genius.core.actions.Accept;
import genius.core.actions.Action;
import genius.core.actions.EndNegotiation;
import genius.core.actions.Offer;
import genius.core.issue.Issue;
import genius.core.issue.IssueDiscrete;
import genius.core.issue.Value;
import genius.core.parties.NegotiationInfo;
import genius.core.parties.NegotiationParty;
import genius.core.persistent.DefaultStandardInfo;
import genius.core.persistent.PersistentDataType;
import genius.core.persistent.StandardInfo;
import genius.core.persistent.StandardInfoList;
import genius.core.timeline.DiscreteTimeline;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;

/**
 * Logs each callback on stdout. Opens with each issue's first value, repeats the offers that it receives, and accepts
 * after time 0.99. A reservation value from 0.1 to 0.5 selects another action.
 */
public final class ScriptedParty implements NegotiationParty {
  private NegotiationInfo info;
  private Bid receivedBid;

  @Override
  public void init(NegotiationInfo newInfo) {
    info = newInfo;
    System.out.println("init " + info.agentId() + " seed " + info.seed() + " rounds " + info.deadline().value());
    if (info.data().get() instanceof StandardInfoList sessions) {
      for (StandardInfo session : sessions) {
        DefaultStandardInfo summary = (DefaultStandardInfo) session;
        System.out.println("history " + summary.opener() + " " + summary.utilities().size() + " "
            + String.format(Locale.ROOT, "%.3f", summary.agreement().second()));
      }
    } else {
      System.out.println("data " + info.data().get());
    }
  }

  @Override
  public void receiveMessage(AgentID sender, Action action) {
    System.out.println("received " + action.getClass().getSimpleName() + " from " + sender);
    if (action instanceof Offer offer) {
      receivedBid = offer.getBid();
    }
  }

  @Override
  public Action chooseAction(List<Class<? extends Action>> validActions) {
    DiscreteTimeline timeline = (DiscreteTimeline) info.timeline();
    System.out.println(String.format(Locale.ROOT, "round %d time %.4f %.4f",
        timeline.getRound(), timeline.getTime(), timeline.getCurrentTime() / timeline.getTotalTime()));
    return switch (info.utilitySpace().root.findAll("reservation").get(0).getText("value")) {
      case "0.1" -> throw new IllegalStateException("scripted\nfailure");
      case "0.2" -> null;
      case "0.3" -> new Offer(info.agentId(), new Bid(receivedBid.domain(), new HashMap<>()));
      case "0.4" -> new EndNegotiation(info.agentId());
      case "0.5" -> blockForever();
      default -> timeline.getTime() > 0.99 ? new Accept(info.agentId(), receivedBid) : createOffer();
    };
  }

  private Offer createOffer() {
    if (receivedBid != null) {
      return new Offer(info.agentId(), receivedBid);
    }
    HashMap<Integer, Value> values = new HashMap<>();
    for (Issue issue : info.utilitySpace().domain.getIssues()) {
      values.put(issue.getNumber(), ((IssueDiscrete) issue).getValue(0));
    }
    return new Offer(info.agentId(), new Bid(info.utilitySpace().domain, values));
  }

  private static Action blockForever() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> new Semaphore(0).acquireUninterruptibly()));
    System.out.println("blocking");
    new Semaphore(0).acquireUninterruptibly();
    return null;
  }

  @Override
  public void negotiationEnded(Bid agreement) {
    System.out.println("ended " + (agreement == null ? "without agreement" : agreement.equals(receivedBid)));
    if (info.data().getPersistentDataType() == PersistentDataType.SERIALIZABLE) {
      info.data().put("saved");
    }
  }
}
