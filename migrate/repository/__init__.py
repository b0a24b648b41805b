"""The two ends that touch the disk: finding and reading, then writing."""
