hosts:
  - name: node01
    resources:
      slots: 8
      gpus: 4
  - name: node03
    resources:
      gpus: 2
