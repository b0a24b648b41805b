resources:
  - name: gpus
    type: Numeric
    resourcemap:  # see the asset list
      # Bought in 2024.
      - value: 4  # A100
        location: [node01]
      - value: 1  # second card removed
        location: [node02]
      - {value: 2, location: [node03]}  # on loan
      # - {value: 8, location: [node09]}
