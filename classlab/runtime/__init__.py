"""Work in the background: jobs, the pool of worker processes, and what is kept in memory."""
