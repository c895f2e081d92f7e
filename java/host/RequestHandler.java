package host;

import genius.core.parties.NegotiationParty;
import genius.core.persistent.PersistentDataType;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Maps each request line of the line protocol to its response line. */
public final class RequestHandler implements UnaryOperator<String> {
  private static final int PROTOCOL_VERSION = 1;
  private static final Map<String, Object> READY = Map.of("type", "ready");

  private final Class<? extends NegotiationParty> agentClass;
  private final PersistentDataType persistentDataType;
  private Path storageDirectory;
  private AgentSession session;

  public RequestHandler(Class<?> agentClass, String persistence) {
    this.agentClass = agentClass.asSubclass(NegotiationParty.class);
    this.persistentDataType = PersistentDataType.valueOf(persistence.toUpperCase(Locale.ROOT));
  }

  @Override
  public String apply(String line) {
    try {
      return Json.format(handleRequest(Json.parse(line)));
    } catch (Throwable thrown) {
      // Agents also throw Errors, such as StackOverflowError.
      Throwable error = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      error.printStackTrace();
      return Json.format(Map.of("type", "error", "message", formatError(error)));
    }
  }

  private Map<String, Object> handleRequest(Json request) throws Exception {
    String type = request.getMember("type").getString();
    switch (type) {
      case "hello":
        int version = request.getMember("version").getInt();
        if (version != PROTOCOL_VERSION) {
          throw new IllegalArgumentException("version must be " + PROTOCOL_VERSION + ", got " + version);
        }
        storageDirectory = Path.of(request.getMember("storage").getString());
        return Map.of("type", "hello", "version", PROTOCOL_VERSION);
      case "start":
        session = new AgentSession(agentClass, request, storageDirectory, persistentDataType);
        return READY;
      case "turn":
        return session.playTurn(request);
      case "end":
        session.endSession(request);
        session = null;
        return READY;
      default:
        throw new IllegalArgumentException("type must be hello, start, turn or end, got " + type);
    }
  }

  /** Formats {@code error} on one line, with the innermost stack frame of the agent or of Genius. */
  private static String formatError(Throwable error) {
    String description = error.toString().replaceAll("\\s*\\R\\s*", " ");
    for (StackTraceElement frame : error.getStackTrace()) {
      if (frame.getModuleName() == null) {
        return frame.getClassName().startsWith("host.") ? description : description + " at " + frame;
      }
    }
    return description;
  }
}
