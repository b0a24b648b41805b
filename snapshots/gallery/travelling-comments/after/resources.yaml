resources:
  - name: gpus
    type: Numeric
    # see the asset list
    # 1 on node02:  # no room for this one
      # - {value: 8, location: [node09]}
