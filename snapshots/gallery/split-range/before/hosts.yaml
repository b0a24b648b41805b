hosts:
  # Rack 1
  - name: node[01-08]
    model: epyc
    resources:
      slots: 8

  - name: login01
