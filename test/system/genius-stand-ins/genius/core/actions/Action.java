package genius.core.actions;

public interface Action {}
