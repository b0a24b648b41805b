hosts:
  - name: node01
    resources:
      - name: slots
        value: 8
      - name: gpus
        value: 4
      - name: room
        value: east
  - name: node02
  - name: node03
    resources:
      - name: gpus
        value: 2
      - name: bigmem
        value: true
