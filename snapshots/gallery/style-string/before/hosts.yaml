hosts:
  - name: node01
    resources: "(ssd slots=8)"
  - name: node02
  - name: node03
