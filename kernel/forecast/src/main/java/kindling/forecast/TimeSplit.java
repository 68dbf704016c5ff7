package kindling.forecast;

import kindling.frames.Frame;

/**
 * A series cut in two: {@code fitLinear(split.train(), "day", "free_gb").rmse(split.test())}.
 *
 * @param train the earlier rows, to fit a model to
 * @param test the later rows, to score it on
 */
public record TimeSplit(Frame train, Frame test) {}
