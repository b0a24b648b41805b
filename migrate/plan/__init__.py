"""Which maps fold and what each host gains. Pure functions that know no YAML."""
