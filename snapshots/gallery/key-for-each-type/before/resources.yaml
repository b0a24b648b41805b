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
  - name: site
    type: String
  - name: cuda
    type: String
    resourcemap:
      - {value: 12.10, location: [node01]}
  - name: ib
    type: Boolean
    resourcemap:
      - {value: true, location: [node01]}
