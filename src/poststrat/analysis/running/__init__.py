"""An analysis's questions are fitted here, and their results gathered."""
