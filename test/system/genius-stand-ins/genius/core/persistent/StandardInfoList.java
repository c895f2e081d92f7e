package genius.core.persistent;

import java.util.List;

public interface StandardInfoList extends List<StandardInfo> {}
