hosts:
  # Rack 1
  - name: node01
    model: epyc
    resources:
      slots: 8
      gpus: 4

  - name: node02
    model: epyc
    resources:
      slots: 8

  - name: node03
    model: epyc
    resources:
      slots: 8
      gpus: 2

  - name: node[04-08]
    model: epyc
    resources:
      slots: 8

  - name: login01
