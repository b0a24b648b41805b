resources:
  - name: slots
    type: Numeric

  - name: gpus
    type: Numeric
    resourcemap:
      - {value: 4, location: [gpu01]}
      - {value: 4, location: [gpu02]}
      - {value: 4, location: [gpu03]}
      - {value: 2, location: [tesla01]}

  - name: scratch
    type: Numeric
    description: Local disk, in GB
    resourcemap:
      - {value: 900, location: [default]}
      - {value: 3600, location: [gpu01]}

  - name: gpu_model
    type: String
    resourcemap:
      - {value: A100, location: [gpu01, gpu02, gpu03]}

  - name: matlab
    type: Numeric
    description: Floating licences
    resourcemap:
      - {value: 25, location: [all]}
