package genius.core.persistent;

public enum PersistentDataType {
  DISABLED,
  SERIALIZABLE,
  STANDARD
}
