package genius.core.persistent;

import genius.core.Bid;
import genius.core.Deadline;
import genius.core.list.Tuple;
import java.util.List;
import java.util.Map;

public record DefaultStandardInfo(
    Map<String, String> profiles,
    String opener,
    List<Tuple<String, Double>> utilities,
    Deadline deadline,
    Tuple<Bid, Double> agreement)
    implements StandardInfo {}
