package genius.core.timeline;

public abstract class DiscreteTimeline implements TimeLineInfo {
  private static final long serialVersionUID = 1;

  private int round = 1;

  public DiscreteTimeline(int roundCount) {}

  public void setcRound(int newRound) {
    round = newRound;
  }

  public int getRound() {
    return round;
  }
}
