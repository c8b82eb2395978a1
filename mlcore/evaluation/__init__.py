"""Is a model any good? Thresholds, costs, calibration, importance, shares, and groups of rows."""
