hosts:
  - name: node01
    resources:
      slots: 8
  - name: node03
