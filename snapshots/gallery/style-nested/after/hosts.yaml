hosts:
  - name: node01
    resources:
      slots:
        total: 8
      gpus:
        total: 4
  - name: node03
    resources:
      gpus:
        total: 2
