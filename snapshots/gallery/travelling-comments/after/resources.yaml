resources:
  - name: gpus
    type: Numeric
    # see the asset list
      # - {value: 8, location: [node09]}
