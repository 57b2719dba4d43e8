"""From a learner's file to a table, and from a table to X and y."""
