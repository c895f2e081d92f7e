package genius.core.actions;

import genius.core.AgentID;
import genius.core.Bid;

public record Offer(AgentID agent, Bid getBid) implements Action {}
