package genius.core.parties;

import genius.core.AgentID;
import genius.core.Deadline;
import genius.core.persistent.PersistentDataContainer;
import genius.core.timeline.TimeLineInfo;
import genius.core.utility.AbstractUtilitySpace;

public record NegotiationInfo(
    AbstractUtilitySpace utilitySpace,
    UserModel userModel,
    Deadline deadline,
    TimeLineInfo timeline,
    long seed,
    AgentID agentId,
    PersistentDataContainer data) {
  /** Genius 8 has no parameter of this type. */
  public interface UserModel {}
}
