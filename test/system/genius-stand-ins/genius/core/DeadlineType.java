package genius.core;

public enum DeadlineType {
  ROUND
}
