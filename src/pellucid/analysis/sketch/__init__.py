"""Drawings to numbers, a recogniser trained on them, and its score."""
