"""What makes L-BFGS fast on linear models. It changes the route, never the optimum."""
