"""From a forest's leaves to neighbours (`proximity`), and from neighbours to a picture (`layout`)."""
