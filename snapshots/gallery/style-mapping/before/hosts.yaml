hosts:
  - name: node01
    resources:
      slots: 8
      ssd: true
  - name: node02
  - name: node03
