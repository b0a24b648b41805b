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
    # The old map had 800 on default. Set it on each new host in hosts.yaml.
    # Parked, because hosts.yaml has no such hosts:
    # - {value: 100, location: [retired9]}
