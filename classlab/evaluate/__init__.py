"""Judge a run or a saved model on labelled rows, for the Evaluate page and the report."""
