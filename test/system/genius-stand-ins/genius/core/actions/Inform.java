package genius.core.actions;

import genius.core.AgentID;

public record Inform(AgentID agent, String name, Object value) implements Action {}
