"""The formulas. Each stands here once, as a pure function of floats and small records."""
