"""The rules: which maps fold, what each host gains, and what stops a fold. No file is touched."""
