"""An analysis is planned from its settings and recipes alone, before any download."""
