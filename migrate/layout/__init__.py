"""Where resources, hosts and values stand, and the evidence for it. Nothing is guessed."""
