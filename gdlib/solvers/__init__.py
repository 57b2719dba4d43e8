"""Ways to minimise a loss. Each returns a Trace."""
