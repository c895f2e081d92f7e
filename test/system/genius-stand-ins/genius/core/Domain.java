package genius.core;

import genius.core.issue.Issue;
import java.util.List;

public interface Domain {
  List<Issue> getIssues();
}
