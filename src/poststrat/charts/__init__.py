"""Maps and charts are defined once here, for the page, the notebook and the figure files."""
