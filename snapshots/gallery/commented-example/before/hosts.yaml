hosts:
  - name: node01
    # extra:
    #   - name: slots
    #     value: 8
  - name: node03
