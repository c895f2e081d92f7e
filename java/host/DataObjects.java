package genius.core.utility;

import host.ObjectFiles;
import java.io.IOException;
import java.io.Serializable;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * Replaces the Genius class behind Agent.saveSessionData and Agent.loadSessionData. The original writes to
 * ./DataObjects and deletes that directory's contents when it is loaded; this one uses the storage directory.
 */
public final class DataObjects {
  private static final DataObjects INSTANCE = new DataObjects();
  private static Path directory;

  private DataObjects() {}

  public static DataObjects getInstance() {
    return INSTANCE;
  }

  /** Selects the directory of the current profile, so the {@code profileName} parameters are not needed. */
  public static void setDirectory(Path profileDirectory) {
    directory = profileDirectory;
  }

  /** Saves {@code data}, and returns whether that succeeded. */
  public boolean saveData(Serializable data, String agentName, String profileName) {
    try {
      ObjectFiles.writeObject(getDataFile(agentName), data);
      return true;
    } catch (IOException error) {
      error.printStackTrace();
      return false;
    }
  }

  /** Returns the saved data, or null if there is none or it is unreadable. */
  public Serializable loadData(String agentName, String profileName) {
    try {
      return ObjectFiles.readObject(getDataFile(agentName));
    } catch (IOException | ClassNotFoundException error) {
      error.printStackTrace();
      return null;
    }
  }

  private static Path getDataFile(String agentName) {
    return directory.resolve("agent-" + URLEncoder.encode(agentName, StandardCharsets.UTF_8) + ".ser");
  }
}
