"""An exploration as a scene."""
