package genius.core.timeline;

import java.io.Serializable;

public interface TimeLineInfo extends Serializable {
  double getTime();

  double getTotalTime();

  double getCurrentTime();
}
