package genius.core;

public record AgentID(String name) {
  @Override
  public String toString() {
    return name;
  }
}
