package genius.core.utility;

import genius.core.Bid;
import genius.core.Domain;
import genius.core.Xml;

public abstract class AbstractUtilitySpace {
  public final Domain domain;
  public final Xml root;

  AbstractUtilitySpace(Domain domain, String file) throws Exception {
    this.domain = domain;
    root = Xml.read(file);
  }

  public abstract double getUtility(Bid bid);

  public Object copy() {
    return this;
  }
}
