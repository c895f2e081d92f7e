package host;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Stores the objects that an agent saves between sessions, with Java serialisation as Genius does. */
public final class ObjectFiles {
  private ObjectFiles() {}

  /** Returns the object in {@code file}, or null if the file does not exist. */
  public static Serializable readObject(Path file) throws IOException, ClassNotFoundException {
    if (!Files.exists(file)) {
      return null;
    }
    try (ObjectInputStream input = new ObjectInputStream(Files.newInputStream(file))) {
      return (Serializable) input.readObject();
    }
  }

  /** Replaces {@code file} atomically, since the process may be halted at any time. */
  public static void writeObject(Path file, Serializable object) throws IOException {
    Path temporaryFile = Files.createDirectories(file.getParent()).resolve(file.getFileName() + ".tmp");
    try (ObjectOutputStream output = new ObjectOutputStream(Files.newOutputStream(temporaryFile))) {
      output.writeObject(object);
    }
    Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
