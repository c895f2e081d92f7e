package genius.core.issue;

public interface Value {}
