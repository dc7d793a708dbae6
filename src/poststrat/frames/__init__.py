"""Census tables become poststratification frames. All that is American is in `us`."""
