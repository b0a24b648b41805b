hosts:
  - name: node01
    resources:
      slots:
        total: 8
  - name: node03
