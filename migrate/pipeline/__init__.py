"""From the repository's files to a plan, or to its drift. These stages write nothing."""
