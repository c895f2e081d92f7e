package genius.core.issue;

public record ValueDiscrete(String getValue) implements Value {}
