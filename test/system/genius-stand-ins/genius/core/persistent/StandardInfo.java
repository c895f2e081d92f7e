package genius.core.persistent;

public interface StandardInfo {}
