package host;

import genius.core.AgentID;
import genius.core.Bid;
import genius.core.Deadline;
import genius.core.DeadlineType;
import genius.core.actions.Accept;
import genius.core.actions.Action;
import genius.core.actions.EndNegotiation;
import genius.core.actions.Inform;
import genius.core.actions.Offer;
import genius.core.parties.NegotiationInfo;
import genius.core.parties.NegotiationParty;
import genius.core.persistent.PersistentDataType;
import genius.core.utility.DataObjects;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Calls one agent instance as Genius's Stacked Alternating Offers Protocol does. Genius's bilateral Agent class
 * implements NegotiationParty, so this serves both APIs.
 */
final class AgentSession {
  private final Profile profile;
  private final VirtualTimeline timeline;
  private final List<AgentID> partyIds = new ArrayList<>();
  private final AgentID agentId;
  private final SessionHistory history;
  private final PersistentData persistentData;
  private final NegotiationParty agent;
  /** The last offer of any party, or null. */
  private Bid lastBid;

  AgentSession(
      Class<? extends NegotiationParty> agentClass, Json request, Path storageDirectory, PersistentDataType dataType)
      throws Exception {
    profile = new Profile(request.getMember("scenario"), request.getMember("files"));
    int roundCount = request.getMember("rounds").getInt();
    timeline = new VirtualTimeline(roundCount);
    Deadline deadline = new Deadline(roundCount, DeadlineType.ROUND);

    int agentIndex = request.getMember("party").getInt();
    Map<String, String> profileNames = new HashMap<>();
    for (Json party : request.getMember("parties").getElements()) {
      int index = partyIds.size();
      String name = index == agentIndex ? agentClass.getSimpleName() : request.getMember("opponent").getString();
      // Genius's identifiers are NAME@NUMBER, and agents recognise an opponent by NAME.
      partyIds.add(new AgentID(name.replace('@', '_') + "@" + index));
      profileNames.put(partyIds.get(index).toString(), party.getString());
    }
    agentId = partyIds.get(agentIndex);

    // As in Genius, an agent has separate persistent data for each profile.
    byte[] key = request.getMember("key").getString().getBytes(StandardCharsets.UTF_8);
    Path dataDirectory = storageDirectory.resolve(UUID.nameUUIDFromBytes(key).toString());
    String openerId = partyIds.get(request.getMember("opener").getInt()).toString();
    history = new SessionHistory(dataDirectory.resolve("history.jsonl"), profile, profileNames, openerId, roundCount);
    persistentData = new PersistentData(dataType, dataDirectory.resolve("data.ser"), history);
    DataObjects.setDirectory(dataDirectory);

    agent = agentClass.getConstructor().newInstance();
    agent.init(createNegotiationInfo(
        request.getMember("seed").getInt(),
        List.of(profile.copyUtilitySpace(), deadline, timeline.getAgentView(agentClass), agentId, persistentData)));
    agent.receiveMessage(null, new Inform(new AgentID("protocol"), "NumberOfAgents", partyIds.size()));
  }

  /** Delivers the messages of a turn request, and returns the agent's action as a move response. */
  Map<String, Object> playTurn(Json request) {
    timeline.setcRound(request.getMember("round").getInt());
    Map<String, Double> utilities = new HashMap<>();
    for (Json message : request.getMember("messages").getElements()) {
      if (deliverMessage(message) instanceof Offer && profile.isExact(message.getMember("object"))) {
        utilities.put("received", profile.getUtility(lastBid));
      }
    }
    List<Class<? extends Action>> validActions = new ArrayList<>(List.of(Offer.class, EndNegotiation.class));
    if (lastBid != null) {
      validActions.add(0, Accept.class);
    }
    Action action = agent.chooseAction(new ArrayList<>(validActions));
    if (validActions.stream().noneMatch(type -> type.isInstance(action))) {
      throw new IllegalStateException("chooseAction must return one of "
          + validActions.stream().map(Class::getSimpleName).toList()
          + ", got " + (action == null ? null : action.getClass().getSimpleName()));
    }
    Map<String, Object> move = new HashMap<>(Map.of("type", "move", "utilities", utilities));
    if (action instanceof Offer offer) {
      move.put("primitive", lastBid == null ? "Propose" : "ModifReq");
      move.put("object", profile.decodeBid(offer.getBid()));
      lastBid = offer.getBid();
      utilities.put("offered", profile.getUtility(lastBid));
    } else {
      move.put("primitive", action instanceof Accept ? "Accept" : "Reject");
    }
    recordAction(agentId, action);
    return move;
  }

  /** Delivers the last messages, calls the end-of-session callback and saves the persistent data. */
  void endSession(Json request) throws Exception {
    Json deal = request.getMember("deal");
    for (Json message : request.getMember("messages").getElements()) {
      runLoggingErrors(() -> deliverMessage(message));
    }
    runLoggingErrors(() -> agent.negotiationEnded(deal.value() == null ? null : profile.encodeBid(deal)));
    persistentData.saveSession(deal);
  }

  /** Runs {@code callback}. The session's result is already final, so an exception is only logged. */
  private static void runLoggingErrors(Runnable callback) {
    try {
      callback.run();
    } catch (RuntimeException error) {
      error.printStackTrace();
    }
  }

  /** Passes {@code message} to the agent, and returns it as a Genius action. */
  private Action deliverMessage(Json message) {
    AgentID sender = partyIds.get(message.getMember("party").getInt());
    String primitive = message.getMember("primitive").getString();
    Action action = switch (primitive) {
      case "Propose", "ModifReq" -> {
        lastBid = profile.encodeBid(message.getMember("object"));
        yield new Offer(sender, lastBid);
      }
      case "Accept" -> new Accept(sender, lastBid);
      case "Reject" -> new EndNegotiation(sender);
      default -> throw new IllegalArgumentException(
          "primitive must be Propose, ModifReq, Accept or Reject, got " + primitive);
    };
    recordAction(sender, action);
    agent.receiveMessage(sender, action);
    return action;
  }

  private void recordAction(AgentID sender, Action action) {
    if (!(action instanceof EndNegotiation)) {
      history.recordUtility(sender.toString(), profile.getUtility(lastBid));
    }
  }

  /**
   * Matches {@code arguments} to the constructor's parameters by type. Genius 10 has additional parameters for
   * preference uncertainty, which are null.
   */
  private static NegotiationInfo createNegotiationInfo(long seed, List<Object> arguments) throws Exception {
    Constructor<?> constructor = NegotiationInfo.class.getConstructors()[0];
    Object[] values = Arrays.stream(constructor.getParameterTypes())
        .map(type -> type == long.class ? seed : arguments.stream().filter(type::isInstance).findAny().orElse(null))
        .toArray();
    return (NegotiationInfo) constructor.newInstance(values);
  }
}
