defaults:
  resources: {slots: 1}
hosts:
  - name: n[01-03]
    resources: {slots: 8, cuda: "12.10", ssd: yes, "a on b": "x = y"}
  - name: lab pc
    resources: {slots: 0x10, cuda: 12.10}
  - name: n10
  - name: hidden
    resources: !include big.yaml
