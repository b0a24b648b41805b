"""Reading hosts.yaml and resources.yaml, in a given layout, into hosts, resources and entries."""
