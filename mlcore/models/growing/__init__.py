"""How trees are grown quickly: a whole level at a time, and several trees side by side."""
