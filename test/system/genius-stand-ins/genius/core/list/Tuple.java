package genius.core.list;

public record Tuple<A, B>(A first, B second) {}
