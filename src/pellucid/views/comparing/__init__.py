"""A comparison of learners as a scene."""
