"""The builder proof: the copy, building, decoding, the difference and the trials."""
