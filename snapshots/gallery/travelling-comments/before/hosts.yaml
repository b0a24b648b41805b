hosts:
  - name: node01
    resources:
      slots: 8  # licensed
  - name: node02
    resources: {slots: 8}
  - name: node03
