"""Place tables are fitted to the census tables that NHGIS or the Census API serves."""
