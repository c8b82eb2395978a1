"""Work in the background: jobs, the worker process, and the server's memory."""
