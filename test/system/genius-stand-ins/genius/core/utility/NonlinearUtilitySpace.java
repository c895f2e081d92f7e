package genius.core.utility;

import genius.core.Bid;
import genius.core.Domain;
import genius.core.Xml;
import genius.core.issue.ValueInteger;

/** Supports a sum of inclusive hyper-rectangles. */
public final class NonlinearUtilitySpace extends AbstractUtilitySpace {
  public NonlinearUtilitySpace(Domain domain, String file) throws Exception {
    super(domain, file);
  }

  @Override
  public double getUtility(Bid bid) {
    double total = root.findAll("hyperRectangle").stream()
        .filter(rectangle -> rectangle.findAll("INCLUDES").stream().allMatch(bound -> isWithinBound(bid, bound)))
        .mapToDouble(rectangle -> rectangle.getNumber("utility"))
        .sum();
    return total / root.findAll("utility").get(0).getNumber("maxutility");
  }

  private static boolean isWithinBound(Bid bid, Xml bound) {
    int value = ((ValueInteger) bid.getValues().get((int) bound.getNumber("index"))).getValue();
    return value >= bound.getNumber("min") && value <= bound.getNumber("max");
  }
}
