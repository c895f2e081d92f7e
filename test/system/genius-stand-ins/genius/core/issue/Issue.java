package genius.core.issue;

public interface Issue {
  int getNumber();
}
