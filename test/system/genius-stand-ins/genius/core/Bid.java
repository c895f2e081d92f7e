package genius.core;

import genius.core.issue.Value;
import java.util.HashMap;

public record Bid(Domain domain, HashMap<Integer, Value> getValues) {}
