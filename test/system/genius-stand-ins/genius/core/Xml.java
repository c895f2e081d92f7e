package genius.core;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

public record Xml(Element element) {
  /** Parses {@code file}. Like Genius's parser, this leaves entities undecoded. */
  public static Xml read(String file) throws Exception {
    InputSource source = new InputSource(new StringReader(Files.readString(Path.of(file)).replace("&", "&amp;")));
    return new Xml(DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(source).getDocumentElement());
  }

  public List<Xml> findAll(String tag) {
    NodeList nodes = element.getElementsByTagName(tag);
    return IntStream.range(0, nodes.getLength()).mapToObj(index -> new Xml((Element) nodes.item(index))).toList();
  }

  public String getText(String name) {
    return element.getAttribute(name);
  }

  public double getNumber(String name) {
    return Double.parseDouble(getText(name));
  }
}
