hosts:
  - name: node01
    resources:
      slots: "8"
      ssd: yes
  - name: node03
