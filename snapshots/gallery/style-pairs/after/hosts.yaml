hosts:
  - name: node01
    resources:
      - ssd
      - slots: 8
      - gpus: 4
      - room: east
  - name: node02
  - name: node03
    resources:
      - gpus: 2
      - bigmem
