"""From text or a sheet to a grid of cells, and finding the table in that grid."""
