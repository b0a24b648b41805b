hosts:
  - name: node01
    resources:
      slots: 8  # licensed
      # Bought in 2024.
      gpus: 4  # A100
  - name: node02
    resources: {slots: 8, gpus: 1}  # second card removed
  - name: node03
    resources:
      gpus: 2  # on loan
