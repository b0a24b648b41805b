defaults:
  resources:
    slots: 8

hosts:
  - name: node01
  - name: node02
  - name: node03
    resources:
      slots: 64
