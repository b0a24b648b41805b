hosts:
  - name: node[01-02]
    resources:
      slots: 8
  - name: node03
