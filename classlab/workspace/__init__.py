"""One person's runs, models and data sets, and the store that they are kept in."""
