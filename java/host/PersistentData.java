package host;

import genius.core.persistent.PersistentDataContainer;
import genius.core.persistent.PersistentDataType;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** The persistent data of the NegotiationParty API, backed by the storage directory. */
final class PersistentData implements PersistentDataContainer {
  private static final long serialVersionUID = 1;

  private final PersistentDataType type;
  private final transient Path dataFile;
  private final transient SessionHistory history;
  private Serializable data;

  PersistentData(PersistentDataType type, Path dataFile, SessionHistory history) throws Exception {
    this.type = type;
    this.dataFile = dataFile;
    this.history = history;
    data = type == PersistentDataType.SERIALIZABLE ? ObjectFiles.readObject(dataFile) : null;
  }

  @Override
  public Serializable get() {
    // The history grows with each session and few agents use it, so it is read lazily.
    if (type == PersistentDataType.STANDARD && data == null) {
      try {
        data = history.readSessions();
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }
    return data;
  }

  @Override
  public void put(Serializable newData) {
    if (type != PersistentDataType.SERIALIZABLE) {
      throw new IllegalStateException("put requires NEGYM_GENIUS_PERSISTENCE=serializable; the type is " + type);
    }
    data = newData;
  }

  @Override
  public PersistentDataType getPersistentDataType() {
    return type;
  }

  void saveSession(Json deal) throws IOException {
    if (type == PersistentDataType.STANDARD) {
      history.appendSession(deal);
    } else if (type == PersistentDataType.SERIALIZABLE) {
      ObjectFiles.writeObject(dataFile, data);
    }
  }
}
