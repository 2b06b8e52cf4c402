"""The classic learners as whole jobs: preparing a table, fitting, replaying and judging."""
