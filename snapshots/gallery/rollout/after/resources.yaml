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
    # Was 800 for default: give each new host its value in hosts.yaml.
    # Parked, as hosts.yaml has no such hosts:
    # - {value: 100, location: [retired9]}
