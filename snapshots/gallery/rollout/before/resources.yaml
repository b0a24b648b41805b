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
  - name: scratch
    type: Numeric
    resourcemap:
      - {value: 800, location: [default]}
      - {value: 100, location: [retired9]}
