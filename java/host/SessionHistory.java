package host;

import genius.core.Bid;
import genius.core.Deadline;
import genius.core.DeadlineType;
import genius.core.list.Tuple;
import genius.core.persistent.DefaultStandardInfo;
import genius.core.persistent.StandardInfo;
import genius.core.persistent.StandardInfoList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Genius's STANDARD persistent data: a summary of each session with one profile, stored as one JSON line. */
final class SessionHistory {
  private final Path file;
  private final Profile profile;
  private final Map<String, Object> summary;
  private final List<List<Object>> utilities = new ArrayList<>();

  /** Starts the summary of the current session. {@code profileNames} is keyed by agent identifier. */
  SessionHistory(Path file, Profile profile, Map<String, String> profileNames, String openerId, int roundCount) {
    this.file = file;
    this.profile = profile;
    summary = new HashMap<>(
        Map.of("profiles", profileNames, "opener", openerId, "rounds", roundCount, "utilities", utilities));
  }

  /** Records the agent's own utility of a bid that {@code senderId} offered or accepted. */
  void recordUtility(String senderId, double utility) {
    utilities.add(List.of(senderId, utility));
  }

  void appendSession(Json deal) throws IOException {
    summary.put("deal", deal.value());
    Files.createDirectories(file.getParent());
    // The leading newline terminates a line that a killed process left incomplete.
    Files.writeString(file, "\n" + Json.format(summary), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** Reads the previous sessions, oldest first, into a StandardInfoList. */
  ArrayList<StandardInfo> readSessions() throws IOException {
    SessionList sessions = new SessionList();
    for (String line : Files.exists(file) ? Files.readString(file).strip().split("\n") : new String[0]) {
      try {
        sessions.add(createStandardInfo(Json.parse(line)));
      } catch (IllegalArgumentException error) {
        System.err.println(file + ": skipped an incomplete session: " + error.getMessage());
      }
    }
    return sessions;
  }

  private StandardInfo createStandardInfo(Json session) {
    Map<String, String> profileNames = new HashMap<>();
    ((Map<?, ?>) session.getMember("profiles").value())
        .forEach((agentId, name) -> profileNames.put((String) agentId, (String) name));
    List<Tuple<String, Double>> bidUtilities = session.getMember("utilities").getElements().stream()
        .map(Json::getElements)
        .map(pair -> new Tuple<>(pair.get(0).getString(), pair.get(1).getDouble()))
        .toList();
    Json deal = session.getMember("deal");
    Bid agreement = deal.value() == null ? null : profile.encodeBid(deal);
    return new DefaultStandardInfo(
        profileNames,
        session.getMember("opener").getString(),
        bidUtilities,
        new Deadline(session.getMember("rounds").getInt(), DeadlineType.ROUND),
        new Tuple<>(agreement, agreement == null ? 0.0 : profile.getUtility(agreement)));
  }

  private static final class SessionList extends ArrayList<StandardInfo> implements StandardInfoList {
    private static final long serialVersionUID = 1;
  }
}
