package genius.core;

import genius.core.issue.Issue;
import genius.core.issue.IssueDiscrete;
import genius.core.issue.ValueDiscrete;
import java.util.List;

public final class DomainImpl implements Domain {
  private final List<Issue> issues;

  public DomainImpl(String file) throws Exception {
    issues = Xml.read(file).findAll("issue").stream().map(DomainImpl::createIssue).toList();
  }

  private static Issue createIssue(Xml issue) {
    int number = (int) issue.getNumber("index");
    if (!issue.getText("type").equals("discrete")) {
      return () -> number;
    }
    return new IssueDiscrete(
        number, issue.findAll("item").stream().map(item -> new ValueDiscrete(item.getText("value"))).toList());
  }

  @Override
  public List<Issue> getIssues() {
    return issues;
  }
}
