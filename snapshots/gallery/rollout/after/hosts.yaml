hosts:
  - name: node[01-02]
    resources:
      slots: 8
      scratch: 800
  - name: node03
    resources:
      scratch: 800
