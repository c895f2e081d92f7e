package host;

import genius.core.issue.Issue;
import genius.core.issue.IssueDiscrete;
import genius.core.issue.Value;
import genius.core.issue.ValueInteger;
import genius.core.issue.ValueReal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/**
 * Converts between one attribute's JSON values and Genius's values, as src/scenarios/writers/genius-issues.ts lays
 * them out. An issue without items holds the number itself. Otherwise the items list the attribute's values, followed
 * by the absence of an optional attribute, and an integer issue holds the 0-based index of an item.
 */
final class IssueCodec {
  /** The fraction of a real issue's range by which floating-point error may put a bid out of bounds. */
  private static final double BOUND_TOLERANCE = 1e-12;

  final String name;
  final int issueNumber;
  private final Json attribute;
  private final boolean isInteger;
  /** The JSON value of each item; null for absence. */
  private final List<Object> jsonValues = new ArrayList<>();
  private final List<Value> geniusValues = new ArrayList<>();

  IssueCodec(Json attribute, Issue issue, Element issueElement) {
    this.attribute = attribute;
    name = attribute.getMember("name").getString();
    issueNumber = issue.getNumber();
    isInteger = issueElement.getAttribute("type").equals("integer");
    boolean isOptional = Boolean.TRUE.equals(attribute.getMember("optional").value());
    NodeList items = issueElement.getElementsByTagName("item");
    for (int index = 0; index < items.getLength(); index++) {
      boolean isAbsence = isOptional && index == items.getLength() - 1;
      jsonValues.add(isAbsence ? null : parseItemText(((Element) items.item(index)).getAttribute("value")));
      geniusValues.add(isInteger ? new ValueInteger(index) : ((IssueDiscrete) issue).getValue(index));
    }
  }

  private Object parseItemText(String text) {
    return switch (attribute.getMember("type").getString()) {
      case "choice" -> text;
      case "boolean" -> Boolean.valueOf(text);
      default -> Double.valueOf(text);
    };
  }

  /** Returns Genius's value for {@code jsonValue}. A number between two items is rounded to the nearer one. */
  Value encodeValue(Object jsonValue) {
    if (jsonValues.isEmpty()) {
      double number = new Json(jsonValue).getDouble();
      return isInteger ? new ValueInteger((int) number) : new ValueReal(number);
    }
    // An offer may omit a fixed attribute.
    int index = jsonValues.size() == 1 ? 0 : jsonValues.indexOf(jsonValue);
    if (index < 0 && jsonValue instanceof Double number) {
      index = jsonValues.indexOf(jsonValues.stream()
          .filter(Double.class::isInstance)
          .min(Comparator.comparingDouble(item -> Math.abs((Double) item - number)))
          .orElse(number));
    }
    if (index < 0) {
      throw new IllegalArgumentException("issue " + name + " has no value " + Json.format(jsonValue));
    }
    return geniusValues.get(index);
  }

  boolean isExact(Object jsonValue) {
    return jsonValues.size() <= 1 || jsonValues.contains(jsonValue);
  }

  /** Returns the JSON value for {@code value}, or null for the absence of an optional attribute. */
  Object decodeValue(Value value) {
    int index = geniusValues.indexOf(value);
    if (index >= 0) {
      return jsonValues.get(index);
    }
    if (jsonValues.isEmpty() && isInteger && value instanceof ValueInteger integer) {
      return integer.getValue();
    }
    if (jsonValues.isEmpty() && !isInteger && value instanceof ValueReal real) {
      double min = attribute.getMember("min").getDouble();
      double max = attribute.getMember("max").getDouble();
      double clamped = Math.max(min, Math.min(max, real.getValue()));
      return Math.abs(clamped - real.getValue()) <= (max - min) * BOUND_TOLERANCE ? clamped : real.getValue();
    }
    throw new IllegalArgumentException("the agent's bid has the invalid value " + value + " for issue " + name);
  }
}
