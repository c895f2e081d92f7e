package genius.core.issue;

import java.util.List;

public record IssueDiscrete(int getNumber, List<ValueDiscrete> values) implements Issue {
  public ValueDiscrete getValue(int index) {
    return values.get(index);
  }
}
