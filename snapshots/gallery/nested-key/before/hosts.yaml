cluster:
  name: east
  nodes:
    node01:
      resources:
        ncpus: 32
        custom:
          slots: 8
    node03:
      resources:
        ncpus: 64
