package genius.core.issue;

public record ValueInteger(int getValue) implements Value {}
