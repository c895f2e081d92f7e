package host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A JSON value: a Map, List, String, Double, Boolean or null. The JDK has no JSON library. */
record Json(Object value) {
  /** Parses {@code text}. Throws an IllegalArgumentException if it is not one JSON value. */
  static Json parse(String text) {
    Parser parser = new Parser(text);
    Object value = parser.readValue();
    parser.expectEnd();
    return new Json(value);
  }

  /** Formats {@code value} on one line of ASCII. */
  static String format(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> format(entry.getKey()) + ":" + format(entry.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Json::format).collect(Collectors.joining(",", "[", "]"));
    }
    if (value instanceof String text) {
      return text.chars().mapToObj(Json::escapeCharacter).collect(Collectors.joining("", "\"", "\""));
    }
    if (value instanceof Double number && !Double.isFinite(number)) {
      throw new IllegalArgumentException("expected a finite number, got " + number);
    }
    return String.valueOf(value);
  }

  private static String escapeCharacter(int code) {
    boolean isLiteral = code >= ' ' && code <= '~' && code != '"' && code != '\\';
    return isLiteral ? Character.toString(code) : String.format("\\u%04x", code);
  }

  /** Returns the member {@code key} of this object. A missing member has the value null. */
  Json getMember(String key) {
    return new Json(castValue(Map.class).get(key));
  }

  List<Json> getElements() {
    List<?> elements = castValue(List.class);
    return elements.stream().map(Json::new).toList();
  }

  String getString() {
    return castValue(String.class);
  }

  double getDouble() {
    return castValue(Double.class);
  }

  int getInt() {
    return (int) getDouble();
  }

  private <T> T castValue(Class<T> type) {
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException("expected a JSON " + type.getSimpleName() + ", got " + format(value));
    }
    return type.cast(value);
  }

  private static final class Parser {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    private final String text;
    private int offset;

    Parser(String text) {
      this.text = text;
    }

    Object readValue() {
      if (consumeToken("{")) {
        Map<String, Object> members = new LinkedHashMap<>();
        readSequence("}", () -> {
          expectToken("\"");
          String key = readStringContent();
          expectToken(":");
          members.put(key, readValue());
        });
        return members;
      }
      if (consumeToken("[")) {
        List<Object> elements = new ArrayList<>();
        readSequence("]", () -> elements.add(readValue()));
        return elements;
      }
      if (consumeToken("\"")) {
        return readStringContent();
      }
      for (Boolean literal : new Boolean[] {true, false, null}) {
        if (consumeToken(String.valueOf(literal))) {
          return literal;
        }
      }
      Matcher number = NUMBER.matcher(text).region(offset, text.length());
      if (!number.lookingAt()) {
        throw createSyntaxError("a value");
      }
      offset = number.end();
      return Double.valueOf(number.group());
    }

    void expectEnd() {
      if (!text.substring(offset).isBlank()) {
        throw createSyntaxError("the end of the line");
      }
    }

    private void readSequence(String closingToken, Runnable readElement) {
      if (consumeToken(closingToken)) {
        return;
      }
      do {
        readElement.run();
      } while (consumeToken(","));
      expectToken(closingToken);
    }

    private String readStringContent() {
      StringBuilder content = new StringBuilder();
      for (char character = readCharacter(); character != '"'; character = readCharacter()) {
        content.append(character == '\\' ? readEscape() : character);
      }
      return content.toString();
    }

    private char readEscape() {
      char character = readCharacter();
      if (character == 'u') {
        char[] digits = {readCharacter(), readCharacter(), readCharacter(), readCharacter()};
        return (char) Integer.parseInt(new String(digits), 16);
      }
      int index = "bfnrt".indexOf(character);
      return index < 0 ? character : "\b\f\n\r\t".charAt(index);
    }

    private char readCharacter() {
      if (offset >= text.length()) {
        throw createSyntaxError("a closing quote");
      }
      return text.charAt(offset++);
    }

    private boolean consumeToken(String token) {
      while (offset < text.length() && Character.isWhitespace(text.charAt(offset))) {
        offset++;
      }
      boolean isMatch = text.startsWith(token, offset);
      offset += isMatch ? token.length() : 0;
      return isMatch;
    }

    private void expectToken(String token) {
      if (!consumeToken(token)) {
        throw createSyntaxError(token);
      }
    }

    private IllegalArgumentException createSyntaxError(String expected) {
      return new IllegalArgumentException("malformed JSON: expected " + expected + " at offset " + offset);
    }
  }
}
