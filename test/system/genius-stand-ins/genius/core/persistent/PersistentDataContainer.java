package genius.core.persistent;

import java.io.Serializable;

public interface PersistentDataContainer extends Serializable {
  Serializable get();

  void put(Serializable data);

  PersistentDataType getPersistentDataType();
}
