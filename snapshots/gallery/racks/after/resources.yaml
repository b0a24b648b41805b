resources:
  - name: slots
    type: Numeric
  - name: ssd
    type: Boolean
  - name: gpus
    type: Numeric
  - name: tapes
    type: Numeric
    resourcemap:
      - {value: 2, location: [r1]}
