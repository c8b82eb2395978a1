"""Make: a project's own classes and examples, and the model that keeps up with them."""
