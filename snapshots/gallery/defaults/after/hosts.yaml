defaults:
  resources:
    slots: 8

hosts:
  - name: node01
    resources:
      slots: 8
      gpus: 4
  - name: node02
  - name: node03
    resources:
      slots: 64
      gpus: 2
