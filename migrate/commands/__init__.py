"""The three modes, each a short pipeline over one survey of the repository."""
