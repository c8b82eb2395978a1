"""How a cost is minimised: the descent loop, its optimisers, and L-BFGS."""
