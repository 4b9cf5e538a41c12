"""Commands that act on the data folder. Each imports Django only when it runs."""
