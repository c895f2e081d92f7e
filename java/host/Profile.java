package host;

import genius.core.Bid;
import genius.core.Domain;
import genius.core.DomainImpl;
import genius.core.issue.Value;
import genius.core.utility.AbstractUtilitySpace;
import genius.core.utility.AdditiveUtilitySpace;
import genius.core.utility.NonlinearUtilitySpace;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** The agent's domain and utility space as Genius loads them, with conversion between bids and JSON objects. */
final class Profile {
  private final Domain domain;
  private final AbstractUtilitySpace utilitySpace;
  private final List<IssueCodec> codecs = new ArrayList<>();

  Profile(Json scenario, Json files) throws Exception {
    String domainFile = files.getMember("domain").getString();
    String profileFile = files.getMember("profile").getString();
    domain = new DomainImpl(domainFile);
    utilitySpace = parseXml(profileFile).getAttribute("type").equals("nonlinear")
        ? new NonlinearUtilitySpace(domain, profileFile)
        : new AdditiveUtilitySpace(domain, profileFile);
    // Genius's parser does not decode entities, so item texts come from the JDK's parser.
    NodeList issueElements = parseXml(domainFile).getElementsByTagName("issue");
    for (Json attribute : scenario.getMember("attributes").getElements()) {
      int index = codecs.size();
      codecs.add(new IssueCodec(attribute, domain.getIssues().get(index), (Element) issueElements.item(index)));
    }
  }

  private static Element parseXml(String file) throws Exception {
    return DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(new File(file)).getDocumentElement();
  }

  /** Returns a copy for the agent, which may modify it. */
  AbstractUtilitySpace copyUtilitySpace() {
    return (AbstractUtilitySpace) utilitySpace.copy();
  }

  /** Returns Genius's undiscounted utility of {@code bid}. */
  double getUtility(Bid bid) {
    return utilitySpace.getUtility(bid);
  }

  Bid encodeBid(Json object) {
    HashMap<Integer, Value> values = new HashMap<>();
    for (IssueCodec codec : codecs) {
      values.put(codec.issueNumber, codec.encodeValue(object.getMember(codec.name).value()));
    }
    return new Bid(domain, values);
  }

  Map<String, Object> decodeBid(Bid bid) {
    if (bid == null) {
      throw new IllegalArgumentException("expected an Offer with a bid, got null");
    }
    Map<Integer, Value> values = bid.getValues();
    Map<String, Object> object = new LinkedHashMap<>();
    for (IssueCodec codec : codecs) {
      Object value = codec.decodeValue(values.get(codec.issueNumber));
      if (value != null) {
        object.put(codec.name, value);
      }
    }
    return object;
  }

  /** Returns whether {@code encodeBid} represents {@code object} without rounding. */
  boolean isExact(Json object) {
    return codecs.stream().allMatch(codec -> codec.isExact(object.getMember(codec.name).value()));
  }
}
