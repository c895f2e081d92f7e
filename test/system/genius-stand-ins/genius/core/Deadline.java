package genius.core;

public record Deadline(int value, DeadlineType type) {}
