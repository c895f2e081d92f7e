package genius.core.actions;

import genius.core.AgentID;

public record EndNegotiation(AgentID agent) implements Action {}
