package host;

import genius.core.timeline.DiscreteTimeline;
import genius.core.timeline.TimeLineInfo;
import java.lang.reflect.Proxy;

/**
 * A round timeline whose time runs from 0 in the first round to 0.999 in the last. Agents that were written for
 * wall-clock deadlines start their endgame after 0.99, which Genius's round timeline never reaches in few rounds.
 */
final class VirtualTimeline extends DiscreteTimeline {
  private static final long serialVersionUID = 1;
  private static final double FINAL_TIME = 0.999;
  private static final String TIME_DEPENDENT_PARTY = "negotiator.parties.AbstractTimeDependentNegotiationParty";

  private final int roundCount;

  VirtualTimeline(int roundCount) {
    super(roundCount);
    this.roundCount = roundCount;
  }

  /**
   * Returns the timeline to pass to an instance of {@code agentClass}. Genius's time-dependent parties subtract one
   * round from the time of a DiscreteTimeline, which would be negative in round 1, so they get only the interface.
   */
  TimeLineInfo getAgentView(Class<?> agentClass) {
    for (Class<?> type = agentClass; type != null; type = type.getSuperclass()) {
      if (type.getName().equals(TIME_DEPENDENT_PARTY)) {
        return (TimeLineInfo) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {TimeLineInfo.class},
            (proxy, method, arguments) -> method.invoke(this, arguments));
      }
    }
    return this;
  }

  @Override
  public double getTime() {
    return roundCount == 1 ? FINAL_TIME : FINAL_TIME * ((getRound() - 1.0) / (roundCount - 1));
  }

  /** Returns the duration, in which each round is one unit. */
  @Override
  public double getTotalTime() {
    return Math.max(1, roundCount - 1) / FINAL_TIME;
  }

  @Override
  public double getCurrentTime() {
    return roundCount == 1 ? 1 : getRound() - 1;
  }
}
