import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Runs a Genius agent behind the line protocol: {@code java -cp CLASSPATH GeniusHost.java CLASS [PERSISTENCE]}.
 *
 * <p>The sources in {@code host/} extend Genius classes, whose root package depends on the Genius version. This
 * launcher compiles them in memory for the agent's version, and owns the standard streams.
 */
public final class GeniusHost {
  private static final String SOURCE_ROOT_PACKAGE = "genius.core";
  private static final List<String> ROOT_PACKAGES = List.of(SOURCE_ROOT_PACKAGE, "negotiator");
  private static final String PARTY_INTERFACE = ".parties.NegotiationParty";

  private GeniusHost() {}

  public static void main(String[] arguments) throws InterruptedException {
    PrintStream responses =
        new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    BlockingQueue<String> requests = startRequestReader(System.in);
    System.setOut(System.err);
    System.setIn(InputStream.nullInputStream());

    UnaryOperator<String> handler;
    try {
      handler = createHandler(arguments);
    } catch (Exception | LinkageError error) {
      String message = error instanceof SetupException ? error.getMessage() : error.toString();
      // The JSON writer is in host/, which is not compiled on this path.
      String text = message.replaceAll("\\p{Cntrl}+", " ").replaceAll("[\"\\\\]", "\\\\$0");
      handler = request -> "{\"type\":\"error\",\"message\":\"" + text + "\"}";
    }
    while (true) {
      responses.print(handler.apply(requests.take()) + "\n");
    }
  }

  /** Queues the lines of {@code input}, and halts the JVM at its end, even while the agent is running. */
  private static BlockingQueue<String> startRequestReader(InputStream input) {
    BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    Runnable readRequests = () -> {
      try {
        new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8)).lines().forEach(requests::add);
      } finally {
        Runtime.getRuntime().halt(0);
      }
    };
    Thread thread = new Thread(readRequests, "request-reader");
    thread.setDaemon(true);
    thread.start();
    return requests;
  }

  @SuppressWarnings("unchecked")
  private static UnaryOperator<String> createHandler(String[] arguments) throws Exception {
    if (arguments.length < 1) {
      throw new SetupException("expected the agent's class name as the first argument");
    }
    String persistence = arguments.length > 1 ? arguments[1] : "standard";
    ClassLoader loader = new HostClassLoader(compileHost(detectRootPackage(arguments[0])));
    Thread.currentThread().setContextClassLoader(loader);
    return (UnaryOperator<String>) loader.loadClass("host.RequestHandler")
        .getConstructor(Class.class, String.class)
        .newInstance(loader.loadClass(arguments[0]), persistence);
  }

  /** Returns the root package of the Genius version that the agent was compiled for. */
  private static String detectRootPackage(String className) throws SetupException, ClassNotFoundException {
    List<String> rootPackages = ROOT_PACKAGES.stream().filter(root -> hasClass(root + PARTY_INTERFACE)).toList();
    if (rootPackages.isEmpty()) {
      throw new SetupException("Genius is not on the classpath; add its jar to NEGYM_GENIUS_CLASSPATH");
    }
    Class<?> agentClass;
    try {
      agentClass = loadSystemClass(className);
    } catch (ClassNotFoundException | LinkageError error) {
      throw new SetupException("cannot load the agent class " + className + " (" + error
          + "); check the name, and add the agent and its Genius version to NEGYM_GENIUS_CLASSPATH");
    }
    for (String root : rootPackages) {
      if (loadSystemClass(root + PARTY_INTERFACE).isAssignableFrom(agentClass)) {
        return root;
      }
    }
    throw new SetupException(
        className + " is not a Genius agent: expected a subclass of Agent or an implementation of NegotiationParty");
  }

  private static Class<?> loadSystemClass(String name) throws ClassNotFoundException {
    return Class.forName(name, false, ClassLoader.getSystemClassLoader());
  }

  private static boolean hasClass(String name) {
    return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
  }

  /** Compiles {@code host/} for {@code rootPackage}, and returns the bytecode by class name. */
  private static Map<String, ByteArrayOutputStream> compileHost(String rootPackage) throws Exception {
    Map<String, ByteArrayOutputStream> bytecode = new HashMap<>();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    JavaFileManager fileManager =
        new ForwardingJavaFileManager<JavaFileManager>(compiler.getStandardFileManager(null, null, null)) {
          @Override
          public JavaFileObject getJavaFileForOutput(
              Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + className), kind) {
              @Override
              public OutputStream openOutputStream() {
                return bytecode.computeIfAbsent(className, key -> new ByteArrayOutputStream());
              }
            };
          }
        };
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    // The empty source path keeps javac from compiling sources that it finds on the user's classpath.
    List<String> options = List.of("-proc:none", "-sourcepath", "", "-cp", System.getProperty("java.class.path"));
    compiler.getTask(null, fileManager, diagnostics, options, null, readSources(rootPackage)).call();
    for (Diagnostic<?> diagnostic : diagnostics.getDiagnostics()) {
      if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
        throw new SetupException("NEGYM_GENIUS_CLASSPATH must hold a complete Genius 8 or 10; compiling the host "
            + "against it failed: " + diagnostic.getMessage(Locale.ROOT));
      }
    }
    return bytecode;
  }

  private static List<JavaFileObject> readSources(String rootPackage) throws Exception {
    Path launcherFile = Path.of(GeniusHost.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    // In Genius 8, Tuple is outside the root package.
    String tupleClass = hasClass(rootPackage + ".list.Tuple") ? rootPackage + ".list.Tuple" : "list.Tuple";
    List<JavaFileObject> sources = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(launcherFile.resolveSibling("host"), "*.java")) {
      for (Path file : files) {
        String text = Files.readString(file)
            .replace(SOURCE_ROOT_PACKAGE + ".list.Tuple", tupleClass)
            .replace(SOURCE_ROOT_PACKAGE, rootPackage);
        sources.add(new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
          }
        });
      }
    }
    return sources;
  }

  /** Loads the host, Genius and the agent. The host's classes take precedence, so one can replace Genius's. */
  private static final class HostClassLoader extends URLClassLoader {
    private final Map<String, ByteArrayOutputStream> bytecode;

    HostClassLoader(Map<String, ByteArrayOutputStream> bytecode) throws IOException {
      super(new URL[0], ClassLoader.getPlatformClassLoader());
      this.bytecode = bytecode;
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        addURL(new File(entry).toURI().toURL());
      }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      ByteArrayOutputStream bytes = bytecode.get(name);
      return bytes == null ? super.findClass(name) : defineClass(name, bytes.toByteArray(), 0, bytes.size());
    }
  }

  /** A configuration error. The message says what to change. */
  private static final class SetupException extends Exception {
    private static final long serialVersionUID = 1;

    SetupException(String message) {
      super(message);
    }
  }
}
