package genius.core.utility;

import java.io.Serializable;

public final class DataObjects {
  private DataObjects() {}

  public static DataObjects getInstance() {
    throw new IllegalStateException("the host must replace DataObjects");
  }

  public boolean saveData(Serializable data, String agentName, String profileName) {
    return false;
  }

  public Serializable loadData(String agentName, String profileName) {
    return null;
  }
}
