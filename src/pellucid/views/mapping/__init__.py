"""A map's result as a scene. `report` puts the parts together."""
