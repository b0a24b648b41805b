# The resources that jobs can ask for.
resources:
  - name: slots
    type: Numeric
    description: Job slots

  - name: ssd
    type: Boolean

  # Dynamic and host-based: each host reports its own.
  - name: scratch
    type: Numeric
    interval: 60
    description: Free space in /scratch, in GB
    resourcemap:
      - location: [default]

  # Static and shared: one pool for the two login nodes.
  - name: verilog
    type: Numeric
    description: Simulator licences
    resourcemap:
      - value: 4  # renewed each March
        location: [login01, login02]

  # Static and per-host.
  - name: gpus
    type: Numeric
    description: GPU cards
    resourcemap:
      - value: 4  # A100
        location: [gpu01]
      # Two cards are out for repair.
      - value: 2
        location: [gpu02]

  - name: cuda
    type: String
    description: Installed CUDA release
    resourcemap:
      - {value: "12.10", location: [gpu01]}
