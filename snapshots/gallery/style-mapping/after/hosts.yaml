hosts:
  - name: node01
    resources:
      slots: 8
      ssd: true
      gpus: 4
      room: east
  - name: node02
  - name: node03
    resources:
      gpus: 2
      bigmem: true
