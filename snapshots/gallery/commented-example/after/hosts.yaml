hosts:
  - name: node01
    extra:
      - name: gpus
        value: 4
    # extra:
    #   - name: slots
    #     value: 8
  - name: node03
    extra:
      - name: gpus
        value: 2
