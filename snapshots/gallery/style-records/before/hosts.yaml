hosts:
  - name: node01
    resources:
      - name: slots
        value: 8
  - name: node02
  - name: node03
