"""Reviews free-form repositories: finds their programs, runs each, and shows what it did."""
