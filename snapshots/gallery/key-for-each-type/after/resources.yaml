resources:
  - name: slots
    type: Numeric
  - name: ssd
    type: Boolean
  - name: gpus
    type: Numeric
  - name: site
    type: String
  - name: cuda
    type: String
  - name: ib
    type: Boolean
