"""From a forest's leaves to neighbours, and from neighbours to a picture."""
