"""`python -m classlab` is the `classlab` command."""

from classlab.cli import main

raise SystemExit(main())
