package genius.core.issue;

public record ValueReal(double getValue) implements Value {}
