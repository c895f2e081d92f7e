package genius.core.utility;

import genius.core.Bid;
import genius.core.Domain;
import genius.core.Xml;
import genius.core.issue.Value;
import genius.core.issue.ValueDiscrete;
import genius.core.issue.ValueInteger;
import genius.core.issue.ValueReal;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Supports integer evaluations and linear evaluators. */
public final class AdditiveUtilitySpace extends AbstractUtilitySpace {
  public AdditiveUtilitySpace(Domain domain, String file) throws Exception {
    super(domain, file);
  }

  @Override
  public double getUtility(Bid bid) {
    double utility = 0;
    for (Xml weight : root.findAll("weight")) {
      int number = (int) weight.getNumber("index");
      Xml issue = root.findAll("issue").get(number - 1);
      utility += weight.getNumber("value") * computeScore(issue, bid.getValues().get(number));
    }
    return utility;
  }

  private static double computeScore(Xml issue, Value value) {
    if (value instanceof ValueDiscrete discrete) {
      Map<String, Integer> evaluations = new HashMap<>();
      for (Xml item : issue.findAll("item")) {
        evaluations.put(item.getText("value"), Integer.valueOf(item.getText("evaluation")));
      }
      return (double) evaluations.get(discrete.getValue()) / Collections.max(evaluations.values());
    }
    Xml evaluator = issue.findAll("evaluator").get(0);
    if (value instanceof ValueInteger integer) {
      double distance = integer.getValue() - issue.getNumber("lowerbound");
      return evaluator.getNumber("offset") + evaluator.getNumber("slope") * distance;
    }
    return evaluator.getNumber("parameter0") + evaluator.getNumber("parameter1") * ((ValueReal) value).getValue();
  }
}
