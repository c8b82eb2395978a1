"""The Data page's figures: a data set's classes, map, rows and features, before any model."""
