resources:
  - name: slots
    type: Numeric
  - name: ssd
    type: Boolean
  - name: gpus
    type: Numeric
    resourcemap:
      - value: 4
        location: [node01]
      - value: 2
        location: [node03]
  - name: room
    type: String
    resourcemap:
      - {value: east, location: [node01]}
  - name: bigmem
    type: Boolean
    resourcemap:
      - {value: true, location: [node03]}
