racks:
  - name: r1
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node02
  - name: r2
    hosts:
      - name: node03
